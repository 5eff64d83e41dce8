#pragma once

#include "simd/simd.h"

/// From the unit square to other distributions.
namespace octaray {

/// Three axes at right angles.
struct ShadingFrame {
  Float3 x, y, z;

  /// Duff et al.'s construction, which has no branch and no bad direction.
  static ShadingFrame around(const Float3& z) {
    const Float sign = times_sign(1.0F, z.z);
    const Float a = -1.0F / (sign + z.z);
    const Float b = z.x * z.y * a;
    return {{1.0F + sign * z.x * z.x * a, sign * b, -sign * z.x}, {b, sign + z.y * z.y * a, -z.y}, z};
  }

  static ShadingFrame unturned() { return {{1.0F, 0.0F, 0.0F}, {0.0F, 1.0F, 0.0F}, {0.0F, 0.0F, 1.0F}}; }

  [[nodiscard]] Float3 to_world(const Float3& v) const { return x * v.x + y * v.y + z * v.z; }
  [[nodiscard]] Float3 to_local(const Float3& v) const { return {dot(v, x), dot(v, y), dot(v, z)}; }
};

/// The point at a distance from the Z axis, a share of a turn about it, and a height.
inline Float3 about_z(Float radius, Float turns, Float height) {
  const auto [cosine, sine] = unit_circle(turns);
  return {radius * cosine, radius * sine, height};
}

inline Float3 sample_disk(const Vec2<Float>& u) { return about_z(sqrt(u.x), u.y, 0.0F); }

/// With density cos / pi about the frame's Z, in its own frame. It is that axis plus a point on a sphere
/// whose height in the world follows `u.x` alone, so that a level horizon runs along the strata whatever the
/// normal.
inline Float3 sample_cosine(const ShadingFrame& frame, const Vec2<Float>& u) {
  const auto [x, z, y] = about_z(2.0F * sqrt(u.x * (1.0F - u.x)), u.y, 1.0F - 2.0F * u.x);
  const Float3 on_sphere = frame.to_local({x, y, z});
  return normalize(Float3{on_sphere.x, on_sphere.y, max(on_sphere.z + 1.0F, 1e-6F)});
}

inline Float3 sample_cosine_about(const Float3& normal, const Vec2<Float>& u) {
  const ShadingFrame frame = ShadingFrame::around(normal);
  return frame.to_world(sample_cosine(frame, u));
}

/// Uniform within a cone about +Z. Its size is given as 1 - cos, which stays precise for a narrow one.
inline Float3 sample_cone(const Vec2<Float>& u, Float one_minus_cos) {
  const Float drop = u.x * one_minus_cos;
  return about_z(sqrt_or_zero(drop * (2.0F - drop)), u.y, 1.0F - drop);
}

inline Float cone_pdf(Float one_minus_cos) { return 1.0F / (2 * pi * one_minus_cos); }

/// Whether a direction is in such a cone; the chord is precise where the cosine is not.
inline Mask in_cone(const Float3& direction, const Float3& axis, Float one_minus_cos) {
  return length_squared(direction - axis) <= 2.0F * one_minus_cos;
}

/// Where a direction falls on a latitude-longitude image whose centre is along -Z, seen from inside.
inline Vec2<Float> latitude_longitude(const Float3& direction) {
  // The tiny terms give the poles a longitude.
  return {0.5F + atan2(direction.x, tiny - direction.z) * (0.5F / pi),
          atan2(length(direction.x, direction.z) + tiny, direction.y) * (1 / pi)};
}

struct Interpolant {
  Word index;
  Float low, high;  ///< The table's entries at `index` and after it.
};

/// The interval that holds `u` in a rising table of `intervals + 1` entries from 0 to 1, starting at `first`.
inline Interpolant find_interval(const float* table, Word first, std::uint32_t intervals, Float u) {
  Word index = first;
  for (std::uint32_t left = intervals; left > 1; left -= left / 2) {
    const Word middle = index + left / 2;
    index = select(gather(table, middle) <= u, middle, index);
  }
  return {index - first, gather(table, index), gather(table, index + 1U)};
}

}  // namespace octaray
