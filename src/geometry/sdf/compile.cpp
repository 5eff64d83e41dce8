#include "geometry/sdf/compile.h"

#include <fmt/format.h>
#include <algorithm>
#include <utility>

#include "geometry/limits.h"
#include "geometry/sdf/compiler.h"
#include "geometry/sdf/remeasure.h"
#include "geometry/sdf/zoom.h"
#include "scene/material_traits.h"

namespace octaray::sdf {
namespace {

/// Within these, floats hold a shape's own numbers and their squares.
constexpr Range total_scales{1e-15, 1e15};

void refuse_past_limit(std::size_t instructions, const Location& location) {
  if (instructions > limits::field_instructions)
    throw SceneError(
        location, fmt::format("the shapes expand to more than {} instructions", limits::field_instructions));
}

/// For a shape that light gets into. A fractal's skin is about a pixel thick where it fills an HD picture.
void give_inside(Primitive& primitive, double least_skin) {
  constexpr double skin_share = 1e-3;
  std::visit(
      [&]<class K>(K& kernel) {
        if constexpr (Fractal<K>)
          kernel.skin =
              static_cast<float>(least_skin > 0 ? least_skin : skin_share * largest(primitive.bounds.size()));
      },
      primitive.kernel);
}

Recenter<Kernel> about_nearest_period(const Primitive& primitive) {
  return [kernel = primitive.kernel, period = primitive.period](const Vector& anchor) {
    const Vector periods = anchor * each(period, [](double x) { return x > 0 ? 1 / x : 0; });
    return Recentered<Kernel>{kernel, each(periods, [](double x) { return std::round(x); }) * period};
  };
}

}  // namespace

CompiledField Compiler::compile(const PlacedObject& placed, const Substances::Part* part) {
  Context context = Context().moved(placed.to_scene, placed.least_scale, placed.greatest_scale);
  context.part = part;
  context.needs_all_values = compilation_.needs_all_values;
  context.surface = field_.surfaces.number_of({placed.material, {}});
  finish(add(std::get<object::Sdf>(placed.object->form).shape, context));
  field_.texture_frame = placed.to_scene;
  field_.texture_frame.offset = field_.spread.middle;
  return std::move(field_);
}

void Compiler::finish(const Extent& extent) {
  field_.bounds = extent.bounds;
  field_.slack = extent.slack;
  field_.volume = extent.volume;
  field_.spread = Spread::of(pieces_.size(), [this](std::size_t piece) { return pieces_[piece]; });
  field_.spread.bounds = extent.bounds;
  field_.whole.summarize(field_.nodes);
  if (!extent.bounds.finite()) return;
  // Other shapes have cut any endless GLSL to size.
  field_.subject = {{}, field_.subject.view};
  field_.light_reach = unlimited;
}

std::uint32_t Compiler::refine(const Context& context, const std::string& material, const std::string& name,
                               bool is_tinted) {
  const FieldSurface& parent = field_.surfaces[context.surface];
  const bool is_worn = context.wears_material || !material.empty();
  if (!is_worn && name.empty() && is_tinted == parent.is_tinted) return context.surface;
  FieldSurface surface{material.empty() ? parent.material : material, name.empty() ? parent.name : name,
                       is_tinted, is_worn ? PatternSpace::scene : parent.pattern_space};
  if (is_worn && has_pattern(compilation_.scene, surface.material))
    surface.pattern_space = field_.surfaces.add_space({context.frame, context.to_frame});
  return field_.surfaces.number_of(surface);
}

const Substances::Contents& Compiler::contents_of(const Shape& shape, const Context& above) {
  return compilation_.substances.of(shape, field_.surfaces[above.surface].material);
}

Extent Compiler::add(const Shape& shape, Context above) {
  if (above.part != nullptr && contents_of(shape, above).names.size() == 1) above.part = nullptr;
  if (const std::optional<Shape> even = without_uneven_scale(shape)) return add(*even, above);
  const bool understates = understatement(shape, above.measure) > 1;
  if (understates && above.part == nullptr && std::holds_alternative<shape::Repeat>(shape.form))
    return add(compilation_.scaled_repeats.try_emplace(&shape, scaled_within(shape)).first->second, above);
  Context context = above.placed(shape.placement);
  context.shape = &shape;
  context.wears_material = above.wears_material || !shape.material.empty() || (shape.moves && !above.trims);
  context.surface = refine(context, shape.material, shape.name);
  if (++context.depth > limits::shape_nesting) {
    context.fail(fmt::format("shapes are nested more than {} deep", limits::shape_nesting));
  }
  if (!(context.scale() > total_scales.lowest &&
        context.scale() * context.anisotropy < total_scales.highest)) {
    context.fail("the scales above this shape multiply to less than 1e-15 or more than 1e15");
  }
  field_.depth = std::max(field_.depth, static_cast<std::size_t>(2 * context.depth + 2));
  return understates ? add_remeasured(above, context) : add_form_of(context);
}

Extent Compiler::add_form_of(const Context& context) {
  if (const auto pieces = compilation_.freeform.pieces_of(*context.shape)) {
    field_.cached.push_back(pieces);
    return fold(Boolean::unite, 0, 0, pieces->size(), context, [&](std::size_t index, const Context& inner) {
      return add_primitive((*pieces)[index], false, inner);
    });
  }
  const auto add_any = [&](const auto& form) -> Extent {
    if constexpr (requires { this->add_form(form, context); }) return this->add_form(form, context);
    std::unreachable();
  };
  return std::visit(add_any, context.shape->form);
}

Extent Compiler::add_remeasured(const Context& above, Context context) {
  const Shape& shape = *context.shape;
  context.measure = {};
  Compiler alone(compilation_);
  alone.field_.depth = field_.depth;
  Context unplaced{.part = context.part, .depth = context.depth, .shape = &shape};
  unplaced.surface = alone.field_.surfaces.number_of({field_.surfaces[context.surface].material, {}});
  alone.in_use_ = in_use_;
  alone.finish(alone.add_form_of(unplaced));
  const Bounds<double> bounds = alone.field_.bounds;
  const Vector scale = abs(shape.placement.scale);
  const Measure measure = above.measure.over(above.scale());
  const double cell =
      bounds.finite() ? grid_cell(bounds.size() * scale, understatement(shape, measure), measure) : 0;
  Extent extent = add_form_of(context);
  if (cell == 0) return extent;

  auto& grid = compilation_.grids[{&shape, cell, measure.farthest}];
  if (!grid || context.part != nullptr)
    grid = measure_distances(std::move(alone.field_), scale, measure, cell,
                             compilation_.context.kernels.fields.sample);
  Context in_grid = above.moved(
      to_transform(shape.placement) * translation(bounds.center()) * scaling(splat(1.0) / scale), 1, 1);
  in_grid.shape = &shape;
  // Near the surface the old values stand, and beyond the grid the new ones may fall short by a root of 2.
  extent = {extent.bounds.grown(2 * cell * above.scale() * above.anisotropy),
            min(extent.slack, std::numbers::sqrt2 * above.anisotropy),
            max(extent.lipschitz, double{DistanceGrid::lipschitz}), extent.volume};
  Node& node =
      emit(define(Remeasure{grid, static_cast<float>(above.scale())}, in_grid, extent.lipschitz), in_grid);
  node.gain = 1;
  node.local_slope = DistanceGrid::lipschitz;
  return extent;
}

std::uint32_t Compiler::define(Kernel kernel, const Context& context, double lipschitz) {
  Node node{.gain = static_cast<float>(context.gain),
            .slope = context.is_warped() ? 0 : static_cast<float>(lipschitz),
            .surface = context.surface,
            .kernel = std::move(kernel)};
  std::visit(
      [&]<class K>(const K& /*kernel*/) {
        node.cost = K::cost;
        node.role = role_of<K>;
        node.varies_surface = Fractal<K>;
      },
      node.kernel);
  field_.exact.push_back(
      {node.role == Role::combiner ? Transform{} : inverse(context.to_frame), context.gain});
  field_.nodes.push_back(std::move(node));
  return static_cast<std::uint32_t>(field_.nodes.size() - 1);
}

Node& Compiler::emit(std::uint32_t node, const Context& context) {
  refuse_past_limit(compilation_.instructions + ++instructions_, context.shape->location);
  field_.whole.code.push_back(node);
  return field_.nodes[node];
}

void Compiler::note_in_core(Node& node, const Extent& extent, const Context& context) {
  if (context.is_warped() || !extent.bounds.finite()) return;
  field_.core.include(extent.below(context.reach));
  field_.core_slack = max(field_.core_slack, extent.slack);
  node.beyond_core = static_cast<float>(context.reach);
}

template <class Form>
  requires requires(Form form) { lower(form); }
Extent Compiler::add_form(const Form& form, const Context& above) {
  return add_primitive(lower(form), std::is_same_v<Form, shape::Sphere>, above);
}

Extent Compiler::add_form(const shape::Hybrid& form, const Context& above) {
  const Primitive hybrid = lower(form, compilation_.context.kernels.fields.sample);
  if (hybrid.bounds.empty()) above.fail("this hybrid is empty: its formulas send every point away");
  return add_primitive(hybrid, false, above);
}

Extent Compiler::add_primitive(Primitive primitive, bool is_ball, const Context& above) {
  if ((compilation_.has_glass || compilation_.least_skin > 0) && !above.is_subtracted())
    give_inside(primitive, compilation_.least_skin / above.scale());
  const auto [first_part, end_part] = above.body;
  cut_through(primitive, above.to_frame, above.scale(), above.reach,
              std::span(boxes_).subspan(first_part, end_part - first_part));
  const double scale = length(primitive.frame.x);
  const Context context = above.moved(primitive.frame, scale, scale);
  const Vector size = primitive.bounds.size();
  Extent extent = context.lift(
      {primitive.bounds, 1, primitive.lipschitz, primitive.volume.value_or(size.x * size.y * size.z / 2)});
  // A turned ball needs no larger a box.
  if (is_ball && context.anisotropy == 1) {
    extent.bounds = Bounds<double>::around(context.to_frame.offset, primitive.bounds.high * context.scale());
  }
  Node& node = emit(primitive.period == Vector{} ? define(primitive.kernel, context, primitive.lipschitz)
                                                 : define(about_nearest_period(primitive), std::identity(),
                                                          context, primitive.lipschitz),
                    context);
  field_.exact.back().slab = primitive.exact_slab;
  if (!field_.zoomable && is_zoomable(node.kernel)) field_.zoomable = context.shape->location;
  node.local_slope = static_cast<float>(primitive.lipschitz);
  node.cost = static_cast<std::uint16_t>(node.cost + primitive.extra_cost);
  node.convex = primitive.convex && context.gain > 0;
  note_in_core(node, extent, context);
  boxes_.push_back({context.to_frame, primitive.bounds});
  node.size = static_cast<float>(min(std::cbrt(extent.volume), double{unlimited}));
  const bool is_estimate = node.varies_surface || std::holds_alternative<GlslField>(node.kernel);
  node.finest_detail =
      is_estimate ? 0 : static_cast<float>(min(primitive.finest_detail * context.scale(), double{node.size}));
  if (!context.trims)
    field_.surfaces.include(context.surface, context.frame, context.to_frame, primitive.bounds);
  if (context.is_warped()) return extent;
  field_.surfaces[context.surface].bounds.include(extent.below(context.measure.farthest));
  pieces_.push_back(extent.bounds);
  return extent;
}

void Compilation::count(const CompiledField& field, const Location& location) {
  refuse_past_limit(instructions += field.whole.code.size(), location);
}

CompiledField compile(const PlacedObject& placed, Compilation& compilation, const Substances::Part* part) {
  return Compiler(compilation).compile(placed, part);
}

}  // namespace octaray::sdf
