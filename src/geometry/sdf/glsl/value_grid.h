#pragma once

#include "geometry/sdf/glsl/gauge.h"
#include "geometry/sdf/glsl/shortcuts.h"

namespace octaray::sdf {

/// About so many cubes over a box, and an even number along each side. The function is evaluated only near
/// its surface, and other cubes follow from larger ones.
CubeGrid<float> value_grid(const Gauge& gauge, const Bounds<float>& box, double cubes);

}  // namespace octaray::sdf
