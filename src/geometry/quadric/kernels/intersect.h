#pragma once

#include "geometry/kernels/enclosure.h"
#include "geometry/kernels/surface_point.h"
#include "geometry/quadric/forms.h"

/// Where rays meet each form. Every comparison is written so that a NaN is a miss.
namespace octaray::quadric {

/// `size` is that of the numbers that the centre was computed from. No `touch` sets the surface.
inline Contact touch_ball(const RayPacket& rays, const Float3& center, Float radius, float size) {
  return {normalize(rays.origin - center + rays.direction * rays.far),
          position_error(rays, rays.far, radius + size), 0.0F, 0U};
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

inline Contact touch(const RayPacket& rays, const Flat& flat) {
  return {cast<Float>(flat.normal), position_error(rays, rays.far, largest(abs(flat.center))), 0.0F, 0U};
}

inline Mask holds(const Flat& plane, const Float3& p) { return dot(p - plane.center, plane.normal) < 0.0F; }

inline Mask holds(const Ball& ball, const Float3& p) {
  return length_squared(p - ball.center) < square(ball.radius);
}

inline Mask holds(const Clipped& solid, const Float3& p) {
  const Float3 local = solid.to_local.vector(p - solid.center);
  return is_within(local, Bounds<float>::centered(solid.half_size)) & (solid.value_at(local) < 0.0F);
}

struct ClippedCrossing : Crossing {
  Mask on_cap;
  Float3 local;
};

inline ClippedCrossing cross(const RayPacket& rays, const Clipped& solid) {
  const Float3 origin = solid.to_local.vector(rays.origin - solid.center);
  const Float3 direction = solid.to_local.vector(rays.direction);
  const auto [enter, leave] = cross_box(origin, direction, Bounds<float>::centered(solid.half_size));
  const Float start = max(enter, 0.0F);
  const Mask in_box =
      (enter <= leave) & (leave > 0.0F) & (start < rays.far) & is_finite(sum(origin + direction));
  if (none(in_box)) return {{in_box, start}, in_box, origin + direction * start};

  // Solving from the box, however far the ray has come, keeps the coefficients small.
  const Float3 p = origin + direction * start;
  const Float c = solid.value_at(p);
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

inline Contact touch(const RayPacket& rays, const Clipped& solid) {
  const ClippedCrossing crossing = cross({rays.origin, rays.direction, unlimited, rays.time}, solid);
  const Float3& p = crossing.local;
  const Float3 depth = abs(p) - solid.half_size;
  const Mask on_y = depth.y >= max(depth.x, depth.z);
  const Mask on_x = ~on_y & (depth.x >= depth.z);
  const Float3 face{select(on_x, p.x, 0.0F), select(on_y, p.y, 0.0F), select(on_x | on_y, 0.0F, p.z)};
  constexpr float nudge = 1e-9F;  // It gives the tip of a cone a normal.
  const Float3 half_gradient = solid.half_gradient.point(p) + Vec3{0.0F, nudge, 0.0F};
  const Float3 normal = solid.to_local.transposed(select(crossing.on_cap, face, half_gradient));
  const Float slope = length(normal);

  const Float terms = dot(abs(p), abs(half_gradient) + abs(solid.half_gradient.offset)) + abs(solid.constant);
  const Float side_error = 0.5F * (abs(solid.value_at(p)) + rounding_error * terms);
  // Near a tip the slope vanishes, and the error of the equation would be taken for a long way.
  constexpr float most_side_error = 1e-3F;
  const Float local_error =
      select(crossing.on_cap, rounding_error, min(side_error, most_side_error * length(half_gradient)));
  return {normal / slope, local_error / slope + position_error(rays, rays.far, largest(abs(solid.center))),
          0.0F, 0U};
}

}  // namespace octaray::quadric
