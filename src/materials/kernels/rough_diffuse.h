#pragma once

#include "simd/simd.h"

namespace octaray {

/// Oren and Nayar's in Fujii's form, with the light that scatters again put back (Portsmouth et al., 2024).
class RoughDiffuse {
 public:
  RoughDiffuse() = default;
  RoughDiffuse(const Float3& color, Float roughness, Float cos_o) : roughness_(roughness) {
    if (none(roughness > 0.0F)) return;
    const Float mean_albedo = scale() * (1.0F + (2.0F / 3 - 28 / (15 * pi)) * roughness);
    const Float lost = 1.0F - mean_albedo;
    again_ =
        color * (mean_albedo * (1.0F - albedo(cos_o)) / max(lost, least_loss)) / (splat(1.0F) - color * lost);
  }

  /// Over what Lambert's gives for the same colour.
  [[nodiscard]] Float3 ratio(const Float3& wo, const Float3& wi) const {
    if (none(roughness_ > 0.0F)) return splat<Float>(1.0F);
    const Float s = wo.x * wi.x + wo.y * wi.y;
    const Float once = scale() * (1.0F + roughness_ * select(s > 0.0F, s / max(wo.z, wi.z), s));
    return select(roughness_ > 0.0F, splat(once) + again_ * (1.0F - albedo(max(wi.z, 0.0F))),
                  splat<Float>(1.0F));
  }

 private:
  static constexpr float least_loss = 1e-6F;

  [[nodiscard]] Float scale() const { return 1.0F / (1.0F + (0.5F - 2 / (3 * pi)) * roughness_); }

  /// Of one scattering, by the paper's fit.
  [[nodiscard]] Float albedo(Float cosine) const {
    const Float x = 1.0F - cosine;
    return scale() *
           (1.0F + roughness_ * x * (0.0571085F + x * (0.491882F + x * (-0.332181F + x * 0.071443F))));
  }

  Float roughness_;
  Float3 again_;
};

}  // namespace octaray
