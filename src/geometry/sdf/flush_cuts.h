#pragma once

#include <span>

#include "geometry/sdf/lower.h"

namespace octaray::sdf {

/// A box around one part of a shape.
struct PartBox {
  Transform to_frame;
  Bounds<double> bounds;
  double margin = 0;  ///< By which offsets and smooth joins have grown it, in the frame.
};

/// Pushes out those ends of a cutter that are about flush with the end of the body. That cuts nothing more
/// away, but the field no longer comes near 0 across the opening, where an offset would make a lid of it.
/// `reach` is how far the operators above look, and `scale` the least of `to_frame`.
void cut_through(Primitive& cutter, const Transform& to_frame, double scale, double reach,
                 std::span<const PartBox> body);

}  // namespace octaray::sdf
