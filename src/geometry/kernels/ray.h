#pragma once

#include <span>

#include "geometry/limits.h"
#include "math/bounds.h"
#include "simd/hash.h"

namespace octaray {

inline constexpr std::size_t block_packets = block_rays / lanes;
inline constexpr std::size_t sheaf_packets = sheaf_blocks * block_packets;

struct RayPacket {
  Float3 origin;     ///< Relative to the eye.
  Float3 direction;  ///< Of unit length.
  /// Shrinks to the nearest hit, or to 0 once a shadow ray is blocked. A lane at 0 is idle.
  Float far;
  Float time;  ///< In frames from the frame's own moment. A path keeps that of its camera ray.

  [[nodiscard]] Float3 at(Float t) const { return origin + direction * t; }
  /// The same rays, for a space in which the eye is here.
  [[nodiscard]] RayPacket from_eye_at(const Vec3<float>& eye) const {
    return {origin + eye, direction, far, time};
  }
};

/// Stands for a random number where a ray has no sampler.
inline Word hash_of(const RayPacket& rays) {
  Word key = 0U;
  for (const Float3& part : {rays.origin, rays.direction})
    key = hash(hash(key + as_word(part.x)) + as_word(part.y) + hash(as_word(part.z)));
  return key;
}

/// With the ray's `far`, just enough to find the point again.
struct Hit {
  Word instance;   ///< Tells the geometry, and which copy of it.
  Word primitive;  ///< Means something only to that geometry.

  [[nodiscard]] Mask found() const { return ~equal(instance, no_instance); }
};

inline float farthest(std::span<const RayPacket> rays) {
  Float far = 0.0F;
  for (const RayPacket& packet : rays) far = max(far, packet.far);
  return highest_lane(far);
}

/// A bound on the error of the point at `t`, on a surface that is computed from numbers of `size`.
inline Float position_error(const RayPacket& rays, Float t, Float size) {
  return rounding_error * (largest(abs(rays.origin)) + t + size);
}

/// Another hit within this of a ray's `far` is at the same place.
inline Float tie_window(const RayPacket& rays) { return tie_share * (largest(abs(rays.origin)) + rays.far); }

/// Finite even where the direction is parallel to an axis, so that slab tests meet no NaN.
inline constexpr float least_divisor = 1e-20F;
inline Float finite_reciprocal(Float x) { return times_sign(1.0F / max(abs(x), least_divisor), x); }
inline float finite_reciprocal(float x) { return std::copysign(1.0F / max(abs(x), least_divisor), x); }

template <class F>
struct Span {
  F enter;
  F leave;
};

/// Where a line is inside a box; `enter > leave` if nowhere.
template <class F>
[[gnu::always_inline]] inline Span<F> cross_box(const Vec3<F>& origin, const Vec3<F>& direction,
                                                const Bounds<float>& box) {
  const Vec3<F> inverse = each(direction, [](F x) { return finite_reciprocal(x); });
  const Vec3<F> low = (box.low - origin) * inverse;
  const Vec3<F> high = (box.high - origin) * inverse;
  return {largest(min(low, high)), smallest(max(low, high))};
}

struct Crossing {
  Mask found;
  Float t;
};

/// The lanes may be rays, balls or both. Measuring from the point nearest the centre avoids the
/// cancellation in b*b - c that ruins small, distant spheres. A NaN is a miss.
template <class A, class B>
[[gnu::always_inline]] inline Crossing cross_ball(const Vec3<A>& origin, const Vec3<A>& direction, Float far,
                                                  const Vec3<B>& center, B radius) {
  const Float3 to_center = center - origin;
  const Float nearest = dot(to_center, direction);
  const Float half_chord_squared = square(radius) - length_squared(to_center - direction * nearest);
  const Float half_chord = sqrt(abs(half_chord_squared));
  const Float t = select(nearest > half_chord, nearest - half_chord, nearest + half_chord);
  return {(half_chord_squared >= 0.0F) & (t > 0.0F) & (t < far), t};
}

}  // namespace octaray
