// Shapes that are GLSL functions.

#include <fmt/format.h>

#include "geometry/limits.h"
#include "geometry/sdf/compiler.h"

namespace octaray::sdf {

void Compiler::remark_on(const GlslShape& shape, const shape::Glsl& form, const Context& context) {
  const auto placed = [&](const std::string& text) {
    return SceneError(context.shape->location, text).what() + std::string();
  };
  if (!shape.least_value || context.needs_all_values ||
      *shape.least_value * context.scale() < context.reach) {
    field_.remarks.findings.insert(placed(shape.findings));
    return;
  }
  const std::string cause = fmt::format("no surface was found: '{}' is never below {:.3g}{}", form.function,
                                        *shape.least_value, form.bounds.empty() ? "" : " in its bounds");
  if (context.depth == 1 && compilation_.scene.objects.size() == 1 && !shape.is_animated) context.fail(cause);
  field_.remarks.warnings.insert(placed(cause));
}

void Compiler::take_outlook(const GlslShape& shape, const shape::Glsl& form, const Context& context) {
  field_.light_reach = min(field_.light_reach, shape.light_reach < unlimited
                                                   ? shape.light_reach * static_cast<float>(context.scale())
                                                   : unlimited);
  field_.plateau =
      min(field_.plateau, shape.plateau < vast ? shape.plateau * static_cast<float>(context.scale()) : vast);
  if (context.is_warped()) return;
  Subject subject = shape.subject;
  if (!subject.empty()) subject = {transformed(context.to_frame, subject)};
  if (auto& view = subject.view) {
    const Vector ahead = context.to_frame.vector(view->direction * view->distance);
    *view = {context.to_frame.point(view->position),
             normalize(ahead),
             context.to_frame.vector(view->up),
             length(ahead),
             view->fov,
             view->is_preferred};
  }
  if (subject.view && context.depth > 1 && !form.camera.value_or(false)) subject.view->is_preferred = false;
  field_.subject.join(subject);
}

Extent Compiler::add_form(const shape::Glsl& form, Context context) {
  const GlslShape& shape = compilation_.glsl
                               .try_emplace(&form, compilation_.scene, form, context.shape->location,
                                            compilation_.context.kernels.lanes)
                               .first->second;
  remark_on(shape, form, context);
  take_outlook(shape, form, context);
  const auto surface_for = [&](const std::string& material) {
    return refine(context, material, {}, !form.color.empty());
  };
  auto materials = std::make_shared<std::vector<GlslField::Material>>();
  const std::uint32_t own = surface_for({});
  for (const auto& [number, name] : form.materials) {
    const std::uint32_t surface = surface_for(name);
    materials->push_back({static_cast<float>(number), surface - own});
    field_.surfaces[surface].bounds.include(context.lift({shape.bounds}).bounds);
    field_.surfaces[surface].has_body |= !context.trims;
  }
  context.surface = own;
  const float reach = context.needs_all_values ? vast : static_cast<float>(context.reach / context.scale());
  const Extent extent =
      add_primitive({.kernel = GlslField{shape.functions, Fence(shape.bounds), reach, materials},
                     .bounds = shape.bounds,
                     .lipschitz = shape.lipschitz},
                    false, context);
  field_.nodes.back().varies_surface = !form.color.empty() || !materials->empty();
  return extent;
}

}  // namespace octaray::sdf
