#pragma once

#include "sampling/kernels/warps.h"

namespace octaray {

/// Henyey and Greenstein's.
class PhaseFunction {
 public:
  explicit PhaseFunction(Float anisotropy) : g_(clamp(anisotropy, -sharpest, sharpest)) {}

  /// `cosine` is that of the turn. The value is also the pdf.
  [[nodiscard]] Float evaluate(Float cosine) const {
    const Float spread = max(1.0F + square(g_) - 2.0F * g_ * cosine, square(1 - sharpest));
    return (1.0F - square(g_)) / (4 * pi * spread * sqrt(spread));
  }

  [[nodiscard]] Float3 sample(const Float3& direction, const Vec2<Float>& u) const {
    // The inverse of the distribution, arranged so that it holds at a g of 0 too.
    const Float even = 2.0F * u.x - 1.0F;
    const Float cosine =
        clamp((even + g_ * (0.5F * (square(even) + 3.0F) + g_ * (even + 0.5F * g_ * (square(even) - 1.0F)))) /
                  square(1.0F + g_ * even),
              -1.0F, 1.0F);
    return normalize(
        ShadingFrame::around(direction).to_world(about_z(sqrt_or_zero(1.0F - square(cosine)), u.y, cosine)));
  }

 private:
  static constexpr float sharpest = 0.99F;

  Float g_;
};

}  // namespace octaray
