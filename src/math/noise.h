#pragma once

#include <array>
#include <cstdint>

#include "math/affine.h"

namespace octaray {

/// Octaves of value noise, between -1 and 1.
class Noise {
 public:
  /// Points are given relative to `origin`, which keeps them precise however far out that is.
  Noise(double frequency, int octaves, int seed, const Vector& origin = {})
      : frequency_(static_cast<float>(frequency)), count_(octaves) {
    Vector place = origin * frequency;
    Vector whole{};
    for (int number = 0; number < octaves; ++number) {
      place = turn.point(place);
      const Vector carried = turn.vector(whole);
      whole = each(place, [](double x) { return std::floor(x); });
      const Vector rest = number == 0 ? place : turn.offset + carried;
      const auto cell = cast<std::uint32_t>(each(whole, [](double x) { return wrapped(x); }));
      const auto salt = static_cast<std::uint32_t>(seed) * 16 + static_cast<std::uint32_t>(number);
      octaves_[number] = {cast<float>(rest - whole), dot(cell, strides) + salt * 0x9e3779b9U};
      place = place * 2.0;
      whole = whole * 2.0;
    }
  }

  /// A bound on the gradient. One octave's is twice the steepest slope of its fade curve, since a
  /// multilinear blend of values within 1 has sum((1 - x_i^2) * slope_i^2) <= 1.
  [[nodiscard]] double lipschitz() const { return 3.75 * frequency_ * count_ * first_amplitude(); }

  /// The root mean square of its slope along a line. With many octaves that is under a tenth of the bound.
  [[nodiscard]] double usual_slope() const {
    return 0.764 * frequency_ * std::sqrt(count_) * first_amplitude();
  }

  template <class F>
  [[nodiscard]] F at(const Vec3<F>& p) const {
    return at(p, [](const F& /*total*/, float /*rest*/) { return false; });
  }

  /// Adds octaves until `is_enough(their total, a bound on the rest)`.
  template <class F>
  [[nodiscard]] F at(const Vec3<F>& p, auto is_enough) const {
    return total_of(p, is_enough, [](const F& octave) { return octave; });
  }

  /// Each octave is folded into crests where it is 0. It lies between 0 and 1.
  template <class F>
  [[nodiscard]] F ridges_at(const Vec3<F>& p) const {
    return total_of(
        p, [](const F& /*total*/, float /*rest*/) { return false; },
        [](const F& octave) { return square(1.0F - abs(octave)); });
  }

  /// Spread the numbers of a lattice's cells over the inputs of a hash.
  static constexpr Vec3<std::uint32_t> strides{0x8da6b343U, 0xd8163841U, 0xcb1ab31fU};

 private:
  template <class F>
  [[nodiscard]] F total_of(const Vec3<F>& p, auto is_enough, auto shape) const {
    Vec3<F> q = p * frequency_;
    F total(0.0F);
    float amplitude = first_amplitude();
    float rest = 1;
    for (int number = 0; number < count_ && !is_enough(total, rest); ++number) {
      const auto& [shift, first_hash] = octaves_[number];
      q = Affine<float>{cast<float>(turn.x), cast<float>(turn.y), cast<float>(turn.z), shift}.point(q);
      total = total + shape(one_octave(q, first_hash)) * amplitude;
      q = q * 2.0F;
      rest -= amplitude;
      amplitude *= 0.5F;
    }
    return total;
  }

  static constexpr std::size_t most_octaves = 10;
  /// Turning each octave hides the lattice.
  static constexpr Transform turn{
      {2. / 3, -1. / 3, 2. / 3}, {2. / 3, 2. / 3, -1. / 3}, {-1. / 3, 2. / 3, 2. / 3}, {0.3, 0.7, 0.1}};

  /// The whole cells between an octave's own origin and ours are moved from the point into the hash.
  struct Octave {
    Vec3<float> shift;
    std::uint32_t first_hash;
  };

  static std::int64_t wrapped(double whole) { return static_cast<std::int64_t>(std::fmod(whole, 0x1p32)); }

  [[nodiscard]] float first_amplitude() const { return 0.5F / (1 - 1 / static_cast<float>(1 << count_)); }

  template <class F>
  static F one_octave(const Vec3<F>& p, std::uint32_t first_hash) {
    const auto cell = each(p, [](const F& x) { return floor(value_of(x)); });
    const auto first = dot(each(cell, [](auto x) { return to_word(x); }), strides) + first_hash;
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

  float frequency_;
  int count_;
  std::array<Octave, most_octaves> octaves_{};
};

}  // namespace octaray
