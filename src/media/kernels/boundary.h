#pragma once

#include "geometry/kernels/surface_point.h"
#include "materials/kernels/bsdf.h"
#include "media/kernels/medium.h"
#include "sampling/kernels/sampler.h"

namespace octaray {

/// What a surface is to a ray that meets it in some medium.
struct Boundary {
  /// For an opaque surface.
  explicit Boundary(const Medium& here) : is_see_through(false), beyond(here) {}
  /// Changes the point's `material` to the one that `Sides` asks for.
  Boundary(const MaterialTable& table, const RayPacket& ray, const SurfacePoint& point, const Medium& here,
           const Occupant& occupant_beyond, MaterialValues<Float>& material);

  Mask is_see_through;
  /// It lies within one medium: between two parts that touch, or inside a solid that outranks its own.
  Mask is_absent{false};
  Sides sides{};
  Medium beyond;
};

/// On its way from a wide scattering to a light, a path takes glass that is only a little rough for polished,
/// with one facet chosen in advance for each crossing. A light sample can then find its way through too.
struct FacetDraws {
  /// The default roughness is within this, and the facets hardly hide each other yet.
  static constexpr float usual_most_alpha = 0.125F;

  Sampler sampler;
  Float most_alpha;

  /// Gives the facet's normal, and polishes the material. `normal` faces the ray.
  Float3 polish(const Boundary& boundary, const Float3& direction, const Float3& normal,
                MaterialValues<Float>& material);
};

}  // namespace octaray
