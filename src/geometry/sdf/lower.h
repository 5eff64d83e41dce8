#pragma once

#include <optional>

#include "geometry/sdf/program.h"
#include "octaray/operators.h"

/// From each shape of a scene to the kernel that computes it, with what the compiler must know about it.
namespace octaray::sdf {

struct Primitive {
  Kernel kernel;
  Bounds<double> bounds;  ///< In the kernel's space.
  bool convex = false;
  Transform frame{};  ///< From the kernel's space to the shape's, with no uneven scale.
  double lipschitz = 1;
  int extra_cost = 0;
  std::optional<double> volume{};   ///< Left out, it is taken to fill half of its bounds.
  double finest_detail = infinity;  ///< Of holes and notches that are far smaller than it is.
  Vector period{};                  ///< A shift by this along an axis changes nothing.
  Vec3<bool> is_prism_along{};      ///< Whether it has two flat ends on this axis, and one section between.
  Slab<double> exact_slab{};        ///< If the kernel is a slab, the same before it was rounded.
};

/// Moves one end of a prism outwards: the upper if `by` is positive, or else the lower.
void lengthen(Primitive& prism, int axis, double by);

/// The same shape with an uneven scale worked into its own measures, where that is possible. Its distances
/// then stay exact, which `round`, `shell` and smooth joins show.
std::optional<Shape> without_uneven_scale(const Shape& shape);

Primitive lower(const shape::Sphere& sphere);
Primitive lower(const shape::Plane& plane);
Primitive lower(const shape::Ellipsoid& ellipsoid);
Primitive lower(const shape::Box& box);
Primitive lower(const shape::BoxFrame& frame);
Primitive lower(const shape::Torus& torus);
Primitive lower(const shape::CappedTorus& torus);
Primitive lower(const shape::Link& link);
Primitive lower(const shape::Capsule& capsule);
Primitive lower(const shape::RoundCone& cone);
Primitive lower(const shape::Cylinder& cylinder);
Primitive lower(const shape::Cone& cone);
Primitive lower(const shape::Prism& prism);
Primitive lower(const shape::Octahedron& octahedron);
Primitive lower(const shape::Pyramid& pyramid);
Primitive lower(const shape::Gyroid& gyroid);
/// These two take no `svg`: see `FreeformShapes`.
Primitive lower(const shape::Extrude& extrude);
Primitive lower(const shape::Revolve& revolve);

}  // namespace octaray::sdf
