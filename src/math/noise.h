#pragma once

#include <cstdint>

#include "math/affine.h"

namespace octaray {

/// Octaves of value noise, between -1 and 1.
struct Noise {
  float frequency;
  int octaves;
  std::uint32_t seed;

  /// A bound on the gradient. One octave's is twice the steepest slope of its fade curve, since a
  /// multilinear blend of values within 1 has sum((1 - x_i^2) * slope_i^2) <= 1.
  [[nodiscard]] double lipschitz() const { return 3.75 * frequency * octaves * first_amplitude(); }

  template <class F>
  [[nodiscard]] F at(const Vec3<F>& p) const {
    // Turning each octave hides the lattice.
    static constexpr Affine<float> turn{{2.F / 3, -1.F / 3, 2.F / 3},
                                        {2.F / 3, 2.F / 3, -1.F / 3},
                                        {-1.F / 3, 2.F / 3, 2.F / 3},
                                        {0.3F, 0.7F, 0.1F}};
    Vec3<F> q = p * frequency;
    F total(0.0F);
    float amplitude = first_amplitude();
    for (int octave = 0; octave < octaves; ++octave) {
      q = turn.point(q);
      total = total + one_octave(q, seed * 16 + static_cast<std::uint32_t>(octave)) * amplitude;
      q = q * 2.0F;
      amplitude *= 0.5F;
    }
    return total;
  }

 private:
  [[nodiscard]] float first_amplitude() const { return 0.5F / (1 - 1 / static_cast<float>(1 << octaves)); }

  template <class F>
  static F one_octave(const Vec3<F>& p, std::uint32_t salt) {
    static constexpr Vec3<std::uint32_t> strides{0x8da6b343U, 0xd8163841U, 0xcb1ab31fU};
    const auto cell = each(p, [](const F& x) { return floor(value_of(x)); });
    const auto first = dot(each(cell, [](auto x) { return to_word(x); }), strides) + salt * 0x9e3779b9U;
    const Vec3<F> fade =
        each(p - cell, [](const F& t) { return t * t * t * (t * (t * 6.0F - 15.0F) + 10.0F); });
    const auto corner = [&](std::uint32_t offset) { return to_float(hash(first + offset)) * 0x1p-31F; };
    const auto edge = [&](std::uint32_t offset) {
      return mix(corner(offset), corner(offset + strides.x), fade.x);
    };
    const auto face = [&](std::uint32_t offset) {
      return mix(edge(offset), edge(offset + strides.y), fade.y);
    };
    return mix(face(0), face(strides.z), fade.z);
  }
};

}  // namespace octaray
