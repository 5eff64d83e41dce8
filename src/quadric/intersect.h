#pragma once

#include "quadric/forms.h"
#include "ray/ray.h"

/// Where rays meet each form. Every comparison is written so that a NaN is a miss.
namespace octaray::quadric {

struct Crossing {
  Mask found;
  Float t;
};

/// The lanes may be rays, balls or both. Measuring from the point nearest the centre avoids the
/// cancellation in b*b - c that ruins small, distant spheres.
template <class A, class B>
Crossing cross_ball(const Vec3<A>& origin, const Vec3<A>& direction, Float far, const Vec3<B>& center,
                    B radius) {
  const Float3 to_center = center - origin;
  const Float nearest = dot(to_center, direction);
  const Float half_chord_squared = square(radius) - length_squared(to_center - direction * nearest);
  const Float half_chord = sqrt(abs(half_chord_squared));
  const Float t = select(nearest > half_chord, nearest - half_chord, nearest + half_chord);
  return {(half_chord_squared >= 0.0F) & (t > 0.0F) & (t < far), t};
}

/// A bound on the error of the point at `t`, on a surface that is computed from numbers of `size`.
inline Float position_error(const RayPacket& rays, Float t, Float size) {
  return rounding_error * (largest(abs(rays.origin)) + t + size);
}

inline void touch_ball(const RayPacket& rays, const Float3& center, Float radius, Contact& contact) {
  contact.normal = normalize(rays.origin - center + rays.direction * rays.far);
  contact.clearance = position_error(rays, rays.far, radius);
  contact.height = 0.0F;
}

inline Crossing cross(const RayPacket& rays, const Flat& flat) {
  const Float3 from_center = rays.origin - flat.center;
  const Float t = -dot(from_center, flat.normal) / dot(rays.direction, flat.normal);
  const Mask ahead = (t > 0.0F) & (t < rays.far);
  if (flat.outline == Flat::Outline::endless) return {ahead, t};
  const Float3 p = from_center + rays.direction * t;
  const Float u = dot(p, flat.u);
  const Float v = dot(p, flat.v);
  return {
      ahead & (flat.outline == Flat::Outline::round ? u * u + v * v <= 1.0F : max(abs(u), abs(v)) <= 1.0F),
      t};
}

inline void touch(const RayPacket& rays, const Flat& flat, const Crossing& crossing, Contact& contact) {
  contact.normal = cast<Float>(flat.normal);
  contact.clearance = position_error(rays, crossing.t, largest(abs(flat.center)));
}

struct ClippedCrossing : Crossing {
  Mask on_cap;
  Float3 local;
};

inline Float value_at(const Clipped& solid, const Float3& p) {
  return dot(p, solid.half_gradient.point(p) + solid.half_gradient.offset) + solid.constant;
}

inline ClippedCrossing cross(const RayPacket& rays, const Clipped& solid) {
  const Float3 origin = solid.to_local.vector(rays.origin - solid.center);
  const Float3 direction = solid.to_local.vector(rays.direction);
  const auto [enter, leave] = cross_box(origin, direction, Bounds<float>::centered(solid.half_size));
  const Float start = max(enter, 0.0F);
  const Mask in_box =
      (enter <= leave) & (leave > 0.0F) & (start < rays.far) & is_finite(sum(origin + direction));
  if (none(in_box)) return {{in_box, start}, in_box, origin};

  // Solving from the box, however far the ray has come, keeps the coefficients small.
  const Float3 p = origin + direction * start;
  const Float c = value_at(solid, p);
  Float onward = infinity;
  if (solid.curved) {
    const Float a = dot(direction, solid.half_gradient.vector(direction));
    const Float b = dot(direction, solid.half_gradient.point(p));
    const Float q = -(b + times_sign(sqrt(b * b - a * c), b));
    for (const Float root : {c / q, q / a}) {
      onward = select((root >= 0.0F) & (start + root > 0.0F) & (root < onward), root, onward);
    }
  }
  const Mask on_side = onward <= leave - start;
  // The one sign of `c` decides between cap and side, so no ray slips between them.
  const Mask on_cap = Mask(solid.capped) & (c <= 0.0F) & ((enter > 0.0F) | ~on_side);
  onward = select(on_cap, select(enter > 0.0F, 0.0F, leave), onward);
  const Float t = start + onward;
  return {{in_box & (on_side | on_cap) & (t < rays.far), t}, on_cap, p + direction * onward};
}

inline void touch(const RayPacket& rays, const Clipped& solid, const ClippedCrossing& crossing,
                  Contact& contact) {
  const Float3& p = crossing.local;
  const Float3 depth = abs(p) - solid.half_size;
  const Mask on_y = depth.y >= max(depth.x, depth.z);
  const Mask on_x = ~on_y & (depth.x >= depth.z);
  const Float3 face{select(on_x, p.x, 0.0F), select(on_y, p.y, 0.0F), select(on_x | on_y, 0.0F, p.z)};
  // The nudge gives the tip of a cone a normal.
  const Float3 half_gradient = solid.half_gradient.point(p) + Vec3{0.0F, 1e-9F, 0.0F};
  const Float3 normal = solid.to_local.transposed(select(crossing.on_cap, face, half_gradient));
  const Float slope = length(normal);

  const Float terms = dot(abs(p), abs(half_gradient) + abs(solid.half_gradient.offset)) + abs(solid.constant);
  const Float side_error = 0.5F * (abs(value_at(solid, p)) + rounding_error * terms);
  const Float local_error =
      select(crossing.on_cap, rounding_error, min(side_error, 1e-3F * length(half_gradient)));
  contact.normal = normal / slope;
  contact.clearance = local_error / slope + position_error(rays, crossing.t, largest(abs(solid.center)));
}

}  // namespace octaray::quadric
