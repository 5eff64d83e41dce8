#pragma once

#include "sampling/kernels/warps.h"

/// The GGX distribution of facets about +Z, and Fresnel's reflectances.
namespace octaray {

/// Cosines are kept above this, so that nothing is divided by zero at a graze.
inline constexpr float least_cosine = 1e-7F;

struct Ggx {
  /// Below the first, `distribution` would overflow. Below the second, the lobe is treated as a mirror.
  static constexpr float least_alpha = 1e-4F;
  static constexpr float mirror_alpha = 1e-3F;

  Float alpha;

  static Ggx from_roughness(Float roughness) { return {max(square(roughness), least_alpha)}; }

  [[nodiscard]] Mask is_mirror() const { return alpha < mirror_alpha; }

  [[nodiscard]] Float distribution(const Float3& wm) const {
    return 1.0F / (pi * square((square(wm.x) + square(wm.y)) / alpha + square(wm.z) * alpha));
  }

  /// Smith's: for each facet that is seen from a direction, this many are hidden.
  [[nodiscard]] Float lambda(const Float3& direction) const {
    const Float slope_squared =
        (square(direction.x) + square(direction.y)) / max(square(direction.z), square(least_cosine));
    return 0.5F * (sqrt(1.0F + square(alpha) * slope_squared) - 1.0F);
  }

  /// Of the facets seen from `wo`, the share that is seen from `wi` too.
  [[nodiscard]] Float shadowing_given_masking(const Float3& wo, const Float3& wi) const {
    const Float masking = 1.0F + lambda(wo);
    return masking / (masking + lambda(wi));
  }

  /// The pdf of the facets that are seen from `wo`.
  [[nodiscard]] Float visible_pdf(const Float3& wo, const Float3& wm) const {
    return distribution(wm) * max(dot(wo, wm), 0.0F) / ((1.0F + lambda(wo)) * wo.z);
  }

  /// Dupuy and Benyoub's: stretched to a hemisphere, visible facets halve the way to a spherical cap.
  [[nodiscard]] Float3 sample_visible(const Float3& wo, const Vec2<Float>& u) const {
    const Float3 stretched = normalize(Float3{wo.x * alpha, wo.y * alpha, wo.z});
    const Float3 halfway = sample_cone(u, 1.0F + stretched.z) + stretched;
    return normalize(Float3{halfway.x * alpha, halfway.y * alpha, max(halfway.z, least_cosine)});
  }
};

/// The cosine of the refracted ray, or 0 if there is none. `eta` is the far side's index over the near
/// side's.
inline Float refracted_cosine(Float cosine, Float eta) {
  return sqrt_or_zero(1.0F - (1.0F - square(cosine)) / square(eta));
}

inline Float dielectric_reflectance(Float cosine, Float eta) {
  const Float incoming = max(cosine, least_cosine);
  const Float refracted = refracted_cosine(incoming, eta);
  return 0.5F * (square((incoming - eta * refracted) / (incoming + eta * refracted)) +
                 square((eta * incoming - refracted) / (eta * incoming + refracted)));
}

/// Schlick's.
inline Float3 metal_reflectance(Float cosine, const Float3& color) {
  const Float grazing = 1.0F - cosine;
  return mix(color, splat<Float>(1.0F), square(square(grazing)) * grazing);
}

/// `wo` points away from the surface, on the side of the facet's normal.
inline Float3 refract(const Float3& wo, const Float3& wm, Float eta) {
  const Float cosine = dot(wo, wm);
  return wm * (cosine / eta - refracted_cosine(cosine, eta)) - wo / eta;
}

}  // namespace octaray
