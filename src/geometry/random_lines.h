#pragma once

#include <cstdint>

#include "geometry/sightline.h"
#include "math/bounds.h"

namespace octaray {

/// A number from 0 to 1 that follows from a key alone.
double hashed_fraction(std::uint64_t key, int dimension);

/// From one side of a box to another. Such lines are spread evenly over all places and directions, so they
/// cross any surface in the box evenly by its area (Crofton's formula).
Sightline random_line(const Bounds<float>& box, std::uint64_t key);

}  // namespace octaray
