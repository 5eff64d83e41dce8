#pragma once

#include <array>

#include "lights/guide.h"
#include "simd/simd.h"

namespace octaray {

/// The foci of a guide as they are seen from points on surfaces. It draws directions evenly over the outline
/// of one.
class GuideView {
 public:
  GuideView(std::span<const Focus> foci, const Float3& point, const Float3& normal);

  /// About the irradiance from one focus, and from all.
  [[nodiscard]] Float weight(std::size_t focus) const { return views_[focus].weight; }
  [[nodiscard]] Float total_weight() const { return total_weight_; }

  [[nodiscard]] Float3 sample(const Vec2<Float>& u) const;
  [[nodiscard]] Float pdf(const Float3& direction) const;
  /// Within one focus, times its weight.
  [[nodiscard]] Float weighted_pdf(std::size_t focus, const Float3& direction) const;

 private:
  /// The cone of a focus, in the space where that is a ball.
  struct View {
    Float3 axis;
    Float one_minus_cos;
    Float weight;
  };

  std::span<const Focus> foci_;
  std::array<View, Guide::most_foci> views_;
  Float total_weight_ = 0.0F;
};

}  // namespace octaray
