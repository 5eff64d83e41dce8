#pragma once

#include <vector>

#include "ray/ray.h"
#include "sdf/tape.h"

namespace octaray::sdf {

/// Finds which surfaces meet at points of a field, and in what shares.
class Painter {
 public:
  explicit Painter(std::size_t depth) : tape_(depth), shares_(depth) {}

  /// Sets `hit.surface` to the one with the greatest share, and `hit.paint` to the next two.
  void paint(std::span<const Node> nodes, const Program& program, const Float3& points, HitPacket& hit);

 private:
  Tape tape_;
  std::vector<Float> shares_;
};

}  // namespace octaray::sdf
