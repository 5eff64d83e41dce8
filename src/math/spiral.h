#pragma once

#include <cmath>
#include <numbers>

#include "math/vector.h"

namespace octaray {

/// One of `count` directions that a Fibonacci spiral spreads evenly over the sphere.
inline Vector spiral_direction(int number, int count) {
  const double height = 1 - (2.0 * number + 1) / count;
  const double angle = 2 * pi * std::numbers::phi * number;
  const double radius = sqrt(1 - square(height));
  return {radius * std::cos(angle), height, radius * std::sin(angle)};
}

}  // namespace octaray
