#pragma once

#include "geometry/sdf/glsl/survey.h"

namespace octaray::sdf {

/// The factor that steps are divided by. The survey's worst case is often a jump in the function that rays
/// get over unharmed, and many functions understate, so smaller factors are tried on rays.
float find_slope(const Gauge& gauge, const Survey& survey, const Bounds<double>& bounds);

/// No marcher takes shorter steps than this gives, and beside a pole of the function no step is safe.
inline constexpr float greatest_slope = 10;

}  // namespace octaray::sdf
