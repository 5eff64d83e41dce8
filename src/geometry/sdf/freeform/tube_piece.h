#pragma once

#include <array>

#include "math/vector.h"

namespace octaray::sdf {

/// The hull of balls along a cubic that starts at the origin and bends only a little. Newton's method finds
/// the nearest of them.
struct TubePiece {
  static constexpr int cost = 5;
  static constexpr float lipschitz = 1.01F;
  std::array<Vec3<float>, 3> center;  ///< The factors of t, its square and its cube.
  std::array<float, 4> radius;        ///< The same after a constant.

  template <class F>
  [[nodiscard]] F distance(const Vec3<F>& p) const {
    // Near the centre of the bend, all the balls are about as near, and a full step would be wild.
    constexpr float least_stiffness = 0.3F;
    const auto& [c1, c2, c3] = center;
    const auto& [r0, r1, r2, r3] = radius;
    const auto point = each(p, [](const F& x) { return value_of(x); });
    const Vec3<float> chord = c1 + c2 + c3;
    auto t = clamp(dot(point, chord) * (1 / max(length_squared(chord), tiny)), 0.0F, 1.0F);
    for (int step = 0; step < 3; ++step) {
      const auto offset = point - (c1 + (c2 + c3 * t) * t) * t;
      const auto velocity = c1 + (c2 * 2.0F + c3 * (3.0F * t)) * t;
      const auto growth = r1 + (2 * r2 + 3 * r3 * t) * t;
      const auto stiffness = length_squared(velocity) - square(growth) -
                             2.0F * dot(offset, c2 + c3 * (3.0F * t)) -
                             2.0F * length(offset) * (r2 + 3 * r3 * t);
      const auto pull = dot(offset, velocity) + growth * length(offset);
      t = clamp(t + pull / max(stiffness, least_stiffness * length_squared(chord) + tiny), 0.0F, 1.0F);
    }
    const F to_nearest = length(p - (c1 + (c2 + c3 * t) * t) * t) - (r0 + (r1 + (r2 + r3 * t) * t) * t);
    return min(to_nearest, min(length(p) - r0, length(p - chord) - (r0 + r1 + r2 + r3)));
  }
};

}  // namespace octaray::sdf
