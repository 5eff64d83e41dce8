#pragma once

#include "geometry/sdf/lower.h"

namespace octaray::sdf {

/// Along a centripetal Catmull-Rom spline, which makes no loop between two points.
std::vector<Primitive> tube_pieces(const shape::Tube& tube);

}  // namespace octaray::sdf
