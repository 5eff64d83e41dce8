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

  /// The share of each instruction, which is 0 for all but primitives. It lasts until the next call.
  std::span<const Float> shares(std::span<const Node> nodes, const Program& program, const Float3& points);

 private:
  void divide(std::span<const Node> nodes, const Program& program, const Float3& points, Float seam_room,
              auto take);
  void find_sizes(std::span<const Node> nodes, const Program& program, const Float3& points);
  [[nodiscard]] Mask is_tied(const Node& node, std::size_t position, const Float3& points) const;
  [[nodiscard]] Float share_of_second(const Node& node, std::size_t position, Mask is_tied) const;

  Tape tape_;
  std::vector<Float> shares_;
  std::vector<Float> listed_shares_;
  std::vector<Float> sizes_;  ///< For each position, of the primitive that shows there. Only ties need them.
};

}  // namespace octaray::sdf
