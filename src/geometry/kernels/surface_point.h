#pragma once

#include <array>

#include "geometry/kernels/ray.h"
#include "math/affine.h"

namespace octaray {

/// What every integrator needs of a hit.
struct Contact {
  Float3 normal;    ///< Geometric, of unit length, and pointing outside whichever side was hit.
  Float clearance;  ///< This far along the normal, either way, is surely clear of the surface.
  Float height;     ///< A marched ray stops this far short of the surface, along the normal.
  Word surface;

  [[nodiscard]] Mask found() const { return ~equal(surface, no_surface); }
};

/// What varies over a surface besides its textures.
struct SurfaceMix {
  std::array<Word, 2> surfaces;  ///< The others that meet at a smooth join, and their shares.
  std::array<Float, 2> weights;
  Float orbit;  ///< How near a fractal's orbit came to the origin.
  Float3 tint;  ///< The colour of a particle, a copy or a GLSL function.
  Word copy;    ///< Which part of its surface it is: see `Surface::parts`.

  static SurfaceMix plain() { return {{0U, 0U}, {0.0F, 0.0F}, 0.0F, splat<Float>(1.0F), 0U}; }
};

/// What textures are looked up by.
struct TexturePoint {
  Float3 position;  ///< In the object's own space.
  Float3 normal;    ///< There too, of any length.
  Float depth;      ///< There, a distance from the surface that is surely more than the error of `position`.
  Vec2<Float> uv;
  Float3 tangent;  ///< Of unit length, along rising `u`.
  Float3 shading_normal;
  /// There, that of a filter. Geometry gives what a unit of the scene's length is, and the world scales it.
  Float width;
  Vec2<Float> uv_rate;  ///< About how much u and v change in a unit of that.
};

/// What the world adds for textures.
struct Surroundings {
  struct Neighbour {
    Float3 position;
    Float3 normal;
    Vec2<Float> uv;
    Float altitude;
    Float orbit;
  };

  Float altitude;        ///< The scene's Y.
  Float3 smooth_normal;  ///< The shading normal before any material has tilted it.
  /// The rest is set only for materials that tilt the normal or go by curvature: the points that are a `step`
  /// away along the tangent, and along the normal's cross product with that.
  std::array<Neighbour, 2> neighbours;
  Float step;
  Float curvature;
};

/// Only the nearest hit of a ray becomes one, and only with the parts that the scene has a use for.
struct SurfacePoint : Contact {
  SurfaceMix mix;
  TexturePoint texture;
  Surroundings around;
};

/// A normal, turned to the side that the ray came from.
inline Float3 facing(const RayPacket& rays, const Contact& contact, const Float3& normal) {
  const Float towards = -dot(contact.normal, rays.direction);
  return each(normal, [&](Float x) { return times_sign(x, towards); });
}

inline Float3 facing_normal(const RayPacket& rays, const Contact& contact) {
  return facing(rays, contact, contact.normal);
}

/// Turns a normal towards the ray's origin, or away if the ray came from inside, until it can be seen.
inline Float3 kept_in_sight(const Float3& normal, const RayPacket& ray, const Contact& contact) {
  // Unless the true normal has less.
  constexpr float least_seen_cosine = 0.05F;
  const Float3 towards = facing(ray, contact, -ray.direction);
  const Float least = min(dot(towards, contact.normal), least_seen_cosine);
  return normalize(normal + towards * max(least - dot(towards, normal), 0.0F));
}

/// Where a ray that turns back from a hit starts. No surface lies between there and the ray that came in.
inline Float3 point_before(const RayPacket& rays, const Contact& contact) {
  return rays.at(rays.far) + facing_normal(rays, contact) * contact.clearance;
}

/// Where a ray that goes through the surface starts.
inline Float3 point_beyond(const RayPacket& rays, const Contact& contact) {
  return rays.at(rays.far) - facing_normal(rays, contact) * (2.0F * contact.height + contact.clearance);
}

/// The same for a ray that keeps to its line.
inline Float distance_beyond(const RayPacket& rays, const Contact& contact) {
  constexpr float grazing_cosine = 0.01F;
  return rays.far + (2.0F * contact.height + contact.clearance) /
                        max(abs(dot(contact.normal, rays.direction)), grazing_cosine);
}

/// Along the ray, by a step of Newton's method. At a graze that would overshoot a curved surface, so it is
/// held back.
inline Float distance_to_surface(const RayPacket& rays, const Contact& contact) {
  constexpr float grazing_cosine = 0.25F;
  return rays.far + contact.height / max(abs(dot(contact.normal, rays.direction)), grazing_cosine);
}

/// The part of `along` that lies in the surface, as a unit vector. Any will do where it has none.
inline Float3 tangent_along(const Float3& along, const Float3& normal) {
  const Float3 flat = along - normal * dot(along, normal);
  const Float3 any = select(abs(normal.x) < 0.5F, cross(normal, Vec3{1.0F, 0.0F, 0.0F}),
                            cross(normal, Vec3{0.0F, 1.0F, 0.0F}));
  return normalize(select(length_squared(flat) > rounding_error * length_squared(along), flat, any));
}

/// For a surface with no uv and no normals of its own. The tangent follows the object's X.
inline TexturePoint point_in_object(const Affine<float>& to_object, const RayPacket& rays,
                                    const Contact& contact) {
  const Float3 lifted = to_object.vector(contact.normal);
  return {to_object.point(rays.at(distance_to_surface(rays, contact))),
          to_object.normal(contact.normal),
          largest(abs(lifted)) * (4.0F * contact.clearance + 2.0F * contact.height),
          {0.0F, 0.0F},
          tangent_along(cast<Float>(to_object.x), contact.normal),
          contact.normal,
          to_object.least_stretch(),
          {0.0F, 0.0F}};
}

}  // namespace octaray
