#pragma once

#include <array>
#include <span>

#include "math/bounds.h"
#include "ray/limits.h"
#include "simd/simd.h"

namespace octaray {

inline constexpr std::size_t block_packets = block_rays / lanes;
inline constexpr std::size_t sheaf_packets = sheaf_blocks * block_packets;

/// Positions are relative to the camera, which keeps floats precise wherever the scene is.
struct RayPacket {
  Float3 origin;
  Float3 direction;  ///< Of unit length.
  /// Shrinks to the nearest hit, or to 0 once a shadow ray is blocked. A lane at 0 is idle.
  Float far;

  [[nodiscard]] Float3 at(Float t) const { return origin + direction * t; }
};

struct Contact {
  Float3 normal;    ///< Of unit length, pointing outside whichever side was hit.
  Float clearance;  ///< This far along the normal, either way, is surely clear of the surface.
  Float height;     ///< A marched ray stops this far short of the surface, along the normal.
  Word surface;
  Word particle;
};

/// What only a distance field adds: the other surfaces of a smooth join, a fractal's orbit and GLSL's colour.
struct FieldPaint {
  std::array<Word, 2> surfaces;
  std::array<Float, 2> weights;
  Float orbit;
  Float3 tint;
};

/// The normal on the side that the ray came from.
inline Float3 facing_normal(const RayPacket& rays, const Contact& contact) {
  const Float towards = -dot(contact.normal, rays.direction);
  return each(contact.normal, [&](Float x) { return times_sign(x, towards); });
}

/// Where a ray that turns back from a hit starts. No surface lies between there and the ray that came in.
inline Float3 point_before(const RayPacket& rays, const Contact& contact) {
  return rays.at(rays.far) + facing_normal(rays, contact) * contact.clearance;
}

/// Where a ray that goes through the surface starts.
inline Float3 point_beyond(const RayPacket& rays, const Contact& contact) {
  return rays.at(rays.far) - facing_normal(rays, contact) * (2.0F * contact.height + contact.clearance);
}

/// Along the ray, by a step of Newton's method that is held back at a graze.
inline Float distance_to_surface(const RayPacket& rays, const Contact& contact) {
  return rays.far + contact.height / max(abs(dot(contact.normal, rays.direction)), 0.25F);
}

inline Float3 point_on_surface(const RayPacket& rays, const Contact& contact) {
  return rays.at(distance_to_surface(rays, contact));
}

struct HitPacket : Contact {
  FieldPaint paint;

  [[nodiscard]] Mask found() const { return ~equal(surface, no_surface); }
};

/// Rays to trace. With no `hits` they are shadow rays, which any hit ends.
struct Query {
  std::span<RayPacket> rays;
  std::span<HitPacket> hits;
  bool wants_paint = false;
  std::span<Float> steps{};  ///< If there are any, marching adds to them.

  [[nodiscard]] bool wants_hits() const { return !hits.empty(); }
  [[nodiscard]] std::size_t parts(std::size_t packets) const { return (rays.size() + packets - 1) / packets; }
  /// The part with this index, when the query is cut into runs of so many packets.
  [[nodiscard]] Query part(std::size_t index, std::size_t packets) const {
    const std::size_t first = index * packets;
    const std::size_t size = std::min(packets, rays.size() - first);
    return {rays.subspan(first, size), wants_hits() ? hits.subspan(first, size) : hits, wants_paint,
            steps.empty() ? steps : steps.subspan(first, size)};
  }
  [[nodiscard]] std::size_t blocks() const { return parts(block_packets); }
  [[nodiscard]] Query block(std::size_t index) const { return part(index, block_packets); }
};

inline float farthest(std::span<const RayPacket> rays) {
  Float far = 0.0F;
  for (const RayPacket& packet : rays) far = max(far, packet.far);
  return highest_lane(far);
}

/// Finite even where the direction is parallel to an axis, so that slab tests meet no NaN.
inline Float finite_reciprocal(Float x) { return times_sign(1.0F / max(abs(x), 1e-20F), x); }
inline float finite_reciprocal(float x) { return std::copysign(1.0F / max(abs(x), 1e-20F), x); }

template <class F>
struct Span {
  F enter;
  F leave;
};

/// Where a line is inside a box; `enter > leave` if nowhere.
template <class F>
Span<F> cross_box(const Vec3<F>& origin, const Vec3<F>& direction, const Bounds<float>& box) {
  const Vec3<F> inverse = each(direction, [](F x) { return finite_reciprocal(x); });
  const Vec3<F> low = (box.low - origin) * inverse;
  const Vec3<F> high = (box.high - origin) * inverse;
  return {largest(min(low, high)), smallest(max(low, high))};
}

}  // namespace octaray
