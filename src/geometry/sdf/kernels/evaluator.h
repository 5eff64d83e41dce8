#pragma once

#include <array>
#include <vector>

#include "geometry/sdf/kernels/distances.h"
#include "geometry/sdf/kernels/double_evaluator.h"

namespace octaray::sdf {

/// Runs programs on a batch of packets, one whole instruction at a time, so that choosing the instruction
/// is paid for once. With `F = Dual` it gives gradients too.
template <class F>
class Evaluator {
 public:
  /// With `is_for_steps`, a value that is far from 0 need only be about right.
  explicit Evaluator(std::size_t depth, bool is_for_steps = false)
      : points_(depth), values_(depth), is_for_steps_(is_for_steps), doubles_(depth) {}

  /// Where the caller puts the points.
  [[nodiscard]] Vec3<F>* points() { return points_.front().data(); }
  /// For a program with seams, it puts here the least magnitude that the field has on them. Steps through
  /// GLSL need it too, and are not exact in a lane in which it is far below 0.
  [[nodiscard]] Float* seam_rooms() { return seam_rooms_.data(); }

  /// The result lasts until the next run.
  const F* run(std::span<const Node> nodes, const Program& program, int packets);

 private:
  std::vector<std::array<Vec3<F>, batch_packets>> points_;
  std::vector<std::array<F, batch_packets>> values_;
  std::array<Float, batch_packets> seam_rooms_{};
  bool is_for_steps_;
  DoubleEvaluator doubles_;
};

extern template class Evaluator<Float>;
extern template class Evaluator<Dual>;

}  // namespace octaray::sdf
