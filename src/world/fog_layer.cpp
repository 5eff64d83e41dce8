#include "world/fog_layer.h"

#include <algorithm>

namespace octaray {
namespace {

/// Straight up from its ground.
constexpr double most_optical_depth = 0.5;
/// In sizes of the scene. Any deeper, the thinnest fog would veil the sky and the sun as a thick one does.
constexpr double greatest_height = 4;

/// It leaves out floors, and whatever would make the light change from frame to frame.
double steady_size(const PreparedScene& prepared, double ground) {
  Bounds<double> all;
  for (const Surface& surface : prepared.objects.surfaces) {
    const PlacedObject& placed = prepared.placed[surface.object];
    const bool moves = placed.object->moves || std::ranges::any_of(placed.groups, &Object::moves);
    if (!moves && !std::holds_alternative<object::Plane>(placed.object->form))
      all.include(surface.outline.bounds);
  }
  if (all.empty()) return infinity;
  all.low.y = min(all.low.y, ground);
  return length(all.size());
}

}  // namespace

std::optional<Fog> fog_layer(const PreparedScene& prepared) {
  std::optional<Fog> fog = prepared.scene.fog;
  if (!fog || fog->density == 0) return std::nullopt;
  if (!fog->height)
    fog->height =
        min(most_optical_depth / fog->density, greatest_height * steady_size(prepared, fog->ground));
  return fog;
}

}  // namespace octaray
