#pragma once

#include "sampling/kernels/warps.h"

namespace octaray {

/// A layer of fibres, as a linearly transformed cosine (Zeltner et al., 2022). The numbers are MaterialX's
/// fits to that paper's tables.
class Fuzz {
 public:
  Fuzz() = default;
  Fuzz(const Float3& wo, Float roughness) {
    const Float x = min(wo.z, 1.0F);
    const Float y = max(roughness, least_roughness);
    const Float sine = length(wo.x, wo.y);
    narrowing_ = (2.58126F * x + 0.813703F * y) * y / (1.0F + 0.310327F * square(x) + 2.60994F * x * y);
    const Float shear = sqrt(1.0F - x) * (y - 1.0F) * y * square(y) /
                        (0.0000254053F + 1.71228F * x - 1.71506F * x * y + 1.34174F * square(y));
    shear_ = {shear * wo.x / (sine + tiny), shear * wo.y / (sine + tiny)};
  }

  static Float albedo(Float cosine, Float roughness) {
    const Float y = max(roughness, least_roughness);
    const Float width = y * (0.0206607F + 1.58491F * y) / (0.0379424F + y * (1.32227F + y));
    const Float peak =
        y * (-0.193854F + y * (-1.14885F + y * (1.7932F - 0.95943F * square(y)))) / (0.046391F + y);
    const Float base =
        y * (0.000654023F + (-0.0207818F + 0.119681F * y) * y) / (1.26264F + y * (-1.92021F + y));
    return clamp(exp(-0.5F * square((cosine - peak) / width)) / (width * sqrt(2 * pi)) + base, 0.0F, 1.0F);
  }

  /// It is also the lobe's value, over its albedo.
  [[nodiscard]] Float pdf(const Float3& wi) const {
    const Float3 original{narrowing_ * wi.x + shear_.x * wi.z, narrowing_ * wi.y + shear_.y * wi.z, wi.z};
    return max(wi.z, 0.0F) * (1 / pi) * square(narrowing_ / length_squared(original));
  }

  /// From a direction that has the density of the cosine.
  [[nodiscard]] Float3 transformed(const Float3& w) const {
    return normalize(Float3{w.x - shear_.x * w.z, w.y - shear_.y * w.z, w.z * narrowing_});
  }

 private:
  static constexpr float least_roughness = 0.01F;

  Float narrowing_;
  Vec2<Float> shear_;
};

}  // namespace octaray
