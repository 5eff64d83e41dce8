#pragma once

#include "ray/ray.h"
#include "shading/material_table.h"

namespace octaray {

/// Fills the chosen lanes of `look` with the materials of `surfaces`. If all the scene's materials are
/// diffuse, only their members are set.
void look_up(const MaterialTable& table, Word surfaces, Mask chosen, const Float3& position,
             const HitPacket& hit, Appearance<Float>& look);

/// The same for the hit's own surface, averaged with those that it is smoothly joined to.
void look_up_blended(const MaterialTable& table, Mask chosen, const Float3& position, const HitPacket& hit,
                     Appearance<Float>& look);

/// One of the hit's surfaces, each as often as its share.
inline Word pick_surface(const HitPacket& hit, Float u) {
  const auto& [surfaces, weights, orbit, tint] = hit.paint;
  return select(u < weights[0], surfaces[0], select(u < weights[0] + weights[1], surfaces[1], hit.surface));
}

}  // namespace octaray
