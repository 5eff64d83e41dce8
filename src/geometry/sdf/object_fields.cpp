#include "geometry/sdf/object_fields.h"

#include <algorithm>

#include "scene/material_traits.h"

namespace octaray::sdf {
namespace {

/// Each surface borders on the field's substance. Only those of a field with several show their own.
void fill(CompiledField& field, const std::string& substance, bool has_several, const Scene& scene) {
  if (substance.empty()) return;
  const std::vector<FieldSurface>& surfaces = field.surfaces.all();
  const auto is_of_substance = [&](const FieldSurface& surface) {
    return surface.material == substance && !surface.bounds.empty();
  };
  const auto usual =
      static_cast<std::uint32_t>(std::ranges::find_if(surfaces, is_of_substance) - surfaces.begin());
  for (std::uint32_t number = 0; number < surfaces.size(); ++number) {
    const bool shows_own = is_of_substance(surfaces[number]) ||
                           (has_several && is_see_through(scene, surfaces[number].material));
    field.fillings.push_back(shows_own ? number : usual);
  }
}

}  // namespace

std::vector<CompiledField> fields_of(const PlacedObject& placed, Compilation& compilation) {
  std::vector<CompiledField> fields;
  fields.push_back(compile(placed, compilation));
  const auto lets_light_in = [&](const FieldSurface& own) {
    return is_see_through(compilation.scene, own.material);
  };
  if (std::ranges::none_of(fields.front().surfaces.all(), lets_light_in)) return fields;

  const Substances::Contents& contents =
      compilation.substances.of(std::get<object::Sdf>(placed.object->form).shape, placed.material);
  fill(fields.front(), *contents.names.rbegin(), contents.names.size() > 1, compilation.scene);
  if (contents.names.size() == 1) return fields;
  // The whole is the largest of them, so it counts only in the fillets, where none of its parts is.
  if (!contents.has_fillets) fields.clear();
  for (const std::string& substance : contents.names) {
    fields.push_back(compile(placed, compilation, &substance));
    fill(fields.back(), substance, false, compilation.scene);
  }
  return fields;
}

}  // namespace octaray::sdf
