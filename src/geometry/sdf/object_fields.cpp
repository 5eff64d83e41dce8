#include "geometry/sdf/object_fields.h"

#include <algorithm>

#include "scene/material_traits.h"

namespace octaray::sdf {
namespace {

/// A see-through body is filled with its own material. Any other surface borders on the field's substance.
void fill(CompiledField& field, const std::string& substance, const Scene& scene) {
  if (substance.empty()) return;
  field.fill = fill_of(scene, substance);
  const std::vector<FieldSurface>& surfaces = field.surfaces.all();
  const auto is_of_substance = [&](const FieldSurface& surface) {
    return surface.material == substance && !surface.bounds.empty();
  };
  const auto usual =
      static_cast<std::uint32_t>(std::ranges::find_if(surfaces, is_of_substance) - surfaces.begin());
  for (std::uint32_t number = 0; number < surfaces.size(); ++number) {
    const bool shows_own =
        is_of_substance(surfaces[number]) ||
        (surfaces[number].has_body && fill_of(scene, surfaces[number].material) == field.fill);
    field.fillings.push_back(shows_own ? number : usual);
  }
}

}  // namespace

std::vector<CompiledField> fields_of(const PlacedObject& placed, Compilation& compilation) {
  compilation.has_glass = false;
  std::vector<CompiledField> fields;
  fields.push_back(compile(placed, compilation));
  const auto lets_light_in = [&](const FieldSurface& own) {
    return fill_of(compilation.scene, own.material) != Fill::opaque;
  };
  if (std::ranges::none_of(fields.front().surfaces.all(), lets_light_in)) return fields;

  compilation.has_glass = true;
  fields.clear();
  const Substances::Contents& contents =
      compilation.substances.of(std::get<object::Sdf>(placed.object->form).shape, placed.material);
  const auto add = [&](const Substances::Part* part, const std::string& substance) {
    fill(fields.emplace_back(compile(placed, compilation, part)), substance, compilation.scene);
  };
  // Volumes add up where they overlap, so no point may be in two fields of the same one.
  const bool has_volume = std::ranges::any_of(contents.names, [&](const std::string& name) {
    return fill_of(compilation.scene, name) == Fill::volume;
  });
  // The whole is larger than its parts, so beside them it counts only in the fillets.
  if (contents.names.size() == 1 || (contents.has_fillets && !has_volume))
    add(nullptr, *contents.names.rbegin());
  if (contents.names.size() == 1) return fields;
  for (const Substances::Part& part : contents.separate_parts(!has_volume)) add(&part, part.substance);
  return fields;
}

}  // namespace octaray::sdf
