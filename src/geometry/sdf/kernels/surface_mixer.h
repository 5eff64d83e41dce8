#pragma once

#include <vector>

#include "geometry/kernels/surface_point.h"
#include "geometry/sdf/kernels/tape.h"

namespace octaray::sdf {

/// Finds which surfaces meet at points of a field, and in what shares.
class SurfaceMixer {
 public:
  explicit SurfaceMixer(std::size_t depth) : tape_(depth), shares_(depth) {}

  /// Sets `point.surface` to the one with the greatest share, and `point.mix`. Returns a bound on the
  /// rounding error of the shapes that have a share.
  Float mix(std::span<const Node> nodes, const Program& program, const Float3& points, Float seam_room,
            SurfacePoint& point);

 private:
  Tape tape_;
  std::vector<Float> shares_;
};

}  // namespace octaray::sdf
