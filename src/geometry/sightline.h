#pragma once

#include <cstdint>

#include "geometry/limits.h"
#include "math/vector.h"

namespace octaray {

/// One ray, for code that has no packets, and what it meets.
struct Sightline {
  Vec3<float> origin;
  Vec3<float> direction;
  float far;
  std::uint32_t surface = no_surface;
  float emission = 0;  ///< The mean of its channels.
};

struct LineCrossing {
  std::uint32_t line;
  std::uint32_t order;  ///< Along it.
  Vec3<float> position;
  Vec3<float> normal;
};

}  // namespace octaray
