#pragma once

#include <vector>

#include "geometry/kernels/geometry_tracer.h"
#include "world/world.h"

namespace octaray {

/// Adds to surface points what textures need and no geometry knows: the width of the filter, the altitude and
/// the neighbours. It then tilts their normals.
class SurroundingsFinder {
 public:
  SurroundingsFinder(const World& world, GeometryTracer& geometry);

  void complete(const Description& description);

 private:
  /// The width of one sample's share of a pixel.
  [[nodiscard]] Float footprint_at(const Float3& place) const;
  void find_neighbours(const Description& description, std::size_t which);

  const MaterialTable& materials_;
  GeometryTracer& geometry_;
  Footprint footprint_;
  std::optional<Vec3<float>> view_axis_;  ///< Of a perspective view.
  Vec3<float> eye_;
  std::vector<std::uint8_t> looks_around_;  ///< For each surface.
  std::vector<Hit> hits_;
  std::vector<RayPacket> rays_;
  std::vector<SurfacePoint> points_;
};

}  // namespace octaray
