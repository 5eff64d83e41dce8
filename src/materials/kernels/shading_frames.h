#pragma once

#include "geometry/kernels/surface_point.h"
#include "materials/material_table.h"
#include "sampling/kernels/warps.h"

/// The normals and tangents that a material gives to its lobes.
namespace octaray {

/// Tilts the point's shading normal by bumps and normal maps. It must have its neighbours.
void tilt_shading_normal(const MaterialTable& table, const RayPacket& ray, bool is_mixed,
                         SurfacePoint& point);

struct LobeFrames {
  /// `normal` is the shading normal, on the side of the ray.
  LobeFrames(const RayPacket& ray, const SurfacePoint& point, const Float3& normal,
             const MaterialValues<Float>& material);

  ShadingFrame base;
  std::optional<ShadingFrame> coat;  ///< Within that, if it differs. A coat stays smooth over bumps.
};

}  // namespace octaray
