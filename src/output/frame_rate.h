#pragma once

#include <array>
#include <cmath>
#include <numeric>

namespace octaray {

/// NTSC's rates are a whole number over 1.001, which people round to 23.976 or 23.98.
inline std::array<int, 2> as_ratio(double fps) {
  for (const int whole : {12, 15, 24, 30, 48, 60, 96, 120, 240}) {
    if (std::abs(fps - whole / 1.001) < 0.005) return {1000 * whole, 1001};
  }
  const auto thousandths = static_cast<int>(std::lround(1000 * fps));
  return {thousandths / std::gcd(thousandths, 1000), 1000 / std::gcd(thousandths, 1000)};
}

}  // namespace octaray
