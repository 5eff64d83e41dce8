#pragma once

#include "geometry/kernels/surface_point.h"
#include "materials/material_table.h"

namespace octaray {

/// Fills the chosen lanes of `material` with the materials of `surfaces`. If all the scene's materials are
/// diffuse, only their members are set.
void evaluate_material(const MaterialTable& table, Word surfaces, Mask chosen, const SurfacePoint& point,
                       MaterialValues<Float>& material);

/// The same for the point's own surface, averaged with those that it is smoothly joined to.
void evaluate_blended_material(const MaterialTable& table, Mask chosen, const SurfacePoint& point,
                               MaterialValues<Float>& material);

/// One of the point's surfaces, each as often as its share.
inline Word pick_surface(const SurfacePoint& point, Float u) {
  const SurfaceMix& mix = point.mix;
  return select(u < mix.weights[0], mix.surfaces[0],
                select(u < mix.weights[0] + mix.weights[1], mix.surfaces[1], point.surface));
}

}  // namespace octaray
