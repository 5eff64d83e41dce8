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

  Float alpha;   ///< Along X.
  Float across;  ///< The same along Y, which is never more.

  static Ggx from_roughness(Float roughness) {
    const Float alpha = max(square(roughness), least_alpha);
    return {alpha, alpha};
  }

  /// OpenPBR's, which keeps the mean square slope.
  static Ggx from_roughness(Float roughness, Float anisotropy) {
    if (none(anisotropy > 0.0F)) return from_roughness(roughness);
    const Float along = square(roughness) * sqrt(2.0F / (1.0F + square(1.0F - anisotropy)));
    return {max(along, least_alpha), max(along * (1.0F - anisotropy), least_alpha)};
  }

  [[nodiscard]] Mask is_mirror() const { return alpha < mirror_alpha; }

  [[nodiscard]] Float distribution(const Float3& wm) const {
    const Float area = alpha * across;
    const Float stretched = (square(wm.x * across) + square(wm.y * alpha)) / area + square(wm.z) * area;
    return area / (pi * square(stretched));
  }

  /// Smith's: for each facet that is seen from a direction, this many are hidden.
  [[nodiscard]] Float lambda(const Float3& direction) const {
    const Float slope_squared = (square(direction.x * alpha) + square(direction.y * across)) /
                                max(square(direction.z), square(least_cosine));
    return 0.5F * (sqrt(1.0F + slope_squared) - 1.0F);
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
    const Float3 stretched = normalize(Float3{wo.x * alpha, wo.y * across, wo.z});
    const Float3 halfway = sample_cone(u, 1.0F + stretched.z) + stretched;
    return normalize(Float3{halfway.x * alpha, halfway.y * across, max(halfway.z, least_cosine)});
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

/// Schlick's reflectance, with a tint at 82 degrees (Kutz et al., 2021).
struct Metal {
  Float3 color;
  Float3 dip;
  Float gain;

  static Metal of(const Float3& color, const Float3& edge_tint, Float gain) {
    constexpr float edge = 1.0F / 7;
    constexpr float at_edge = square(square(1 - edge)) * (1 - edge);
    return {
        color,
        mix(color, splat(1.0F), at_edge) * (splat(1.0F) - edge_tint) * (1 / (edge * (1 - edge) * at_edge)),
        gain};
  }

  [[nodiscard]] Float3 reflectance(Float cosine) const {
    const Float grazing = 1.0F - cosine;
    const Float fifth = square(square(grazing)) * grazing;
    return clamp((mix(color, splat(1.0F), fifth) - dip * (cosine * grazing * fifth)) * gain, splat(0.0F),
                 splat(1.0F));
  }
};

/// `wo` points away from the surface, on the side of the facet's normal.
inline Float3 refract(const Float3& wo, const Float3& wm, Float eta) {
  const Float cosine = dot(wo, wm);
  return wm * (cosine / eta - refracted_cosine(cosine, eta)) - wo / eta;
}

}  // namespace octaray
