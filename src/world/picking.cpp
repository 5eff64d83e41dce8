#include "world/picking.h"

#include <set>

#include "scene/each_shape.h"

namespace octaray {
namespace {

/// That of the shape which gives a surface its name or else its material, if it is not the object itself.
Location location_of(const Surface& surface, const PlacedObject& placed, const Scene& scene) {
  const Shape* named = nullptr;
  const Shape* painted = nullptr;
  std::set<std::string_view> used;
  const auto search = [&](this const auto& self, const Shape& shape) -> void {
    if (named == nullptr && surface.name != placed.name && shape.name == surface.name) named = &shape;
    if (painted == nullptr && surface.material != placed.material && shape.material == surface.material)
      painted = &shape;
    if (const auto* use = std::get_if<shape::Use>(&shape.form);
        use != nullptr && used.insert(use->shape).second)
      for_each_shape_in(scene.shapes.at(use->shape), self);
  };
  for_each_shape_of(*placed.object, search);
  if (named != nullptr) return named->location;
  return painted != nullptr ? painted->location : placed.object->location;
}

}  // namespace

Pick pick_at(const World& world, std::span<const PlacedObject> placed, Vec2<double> place) {
  Sightline line = world.view.line_through(place);
  Pick pick{world.view.position + cast<double>(line.origin), cast<double>(line.direction)};
  world.lookouts.back().look(layers::all & ~layers::hidden_from_camera, {&line, 1});
  if (line.surface == no_surface) return pick;
  const Surface& surface = world.surfaces[line.surface];
  return {pick.origin,  pick.direction,   line.far,
          surface.name, surface.material, location_of(surface, placed[surface.object], world.scene)};
}

}  // namespace octaray
