#pragma once

#include "shading/warps.h"

/// The GGX distribution of facets about +Z, and Fresnel's reflectances.
namespace octaray {

struct Ggx {
  Float alpha;

  static Ggx from_roughness(Float roughness) { return {max(square(roughness), 1e-4F)}; }

  /// Narrower than this, it is treated as a mirror.
  [[nodiscard]] Mask is_mirror() const { return alpha < 1e-3F; }

  [[nodiscard]] Float density(const Float3& facet) const {
    return 1.0F / (pi * square((square(facet.x) + square(facet.y)) / alpha + square(facet.z) * alpha));
  }

  /// Smith's: for each facet that is seen from a direction, this many are hidden.
  [[nodiscard]] Float hidden(const Float3& direction) const {
    const Float slope_squared =
        (square(direction.x) + square(direction.y)) / max(square(direction.z), 1e-14F);
    return 0.5F * (sqrt(1.0F + square(alpha) * slope_squared) - 1.0F);
  }

  /// Of the facets seen from `out`, the share that is seen from `in` too.
  [[nodiscard]] Float unshadowed(const Float3& out, const Float3& in) const {
    const Float from_out = 1.0F + hidden(out);
    return from_out / (from_out + hidden(in));
  }

  /// The density of the facets that are seen from `out`.
  [[nodiscard]] Float visible_density(const Float3& out, const Float3& facet) const {
    return density(facet) * max(dot(out, facet), 0.0F) / ((1.0F + hidden(out)) * out.z);
  }

  /// Dupuy and Benyoub's: stretched to a hemisphere, visible facets halve the way to a spherical cap.
  [[nodiscard]] Float3 sample_visible(const Float3& out, const Vec2<Float>& u) const {
    const Float3 stretched = normalize(Float3{out.x * alpha, out.y * alpha, out.z});
    const Float3 halfway = sample_cone(u, 1.0F + stretched.z) + stretched;
    return normalize(Float3{halfway.x * alpha, halfway.y * alpha, max(halfway.z, 1e-7F)});
  }
};

/// The cosine of the refracted ray, or 0 if there is none. `eta` is the far side's index over the near
/// side's.
inline Float refracted_cosine(Float cosine, Float eta) {
  return sqrt_or_zero(1.0F - (1.0F - square(cosine)) / square(eta));
}

inline Float dielectric_reflectance(Float cosine, Float eta) {
  const Float incoming = max(cosine, 1e-7F);
  const Float refracted = refracted_cosine(incoming, eta);
  return 0.5F * (square((incoming - eta * refracted) / (incoming + eta * refracted)) +
                 square((eta * incoming - refracted) / (eta * incoming + refracted)));
}

/// Schlick's.
inline Float3 metal_reflectance(Float cosine, const Float3& color) {
  const Float grazing = 1.0F - cosine;
  return mix(color, splat<Float>(1.0F), square(square(grazing)) * grazing);
}

/// `out` points away from the surface, on the side of the facet's normal.
inline Float3 refract(const Float3& out, const Float3& facet, Float eta) {
  const Float cosine = dot(out, facet);
  return facet * (cosine / eta - refracted_cosine(cosine, eta)) - out / eta;
}

}  // namespace octaray
