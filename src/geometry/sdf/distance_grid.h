#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "geometry/sdf/spline.h"
#include "geometry/surface_samples.h"

namespace octaray::sdf {

/// True distances to the surface of a field whose own values fall far short of them, as under an uneven
/// scale or around a fractal. It has no sign, and within a cell or so of the surface it is not positive.
class DistanceGrid {
 public:
  /// It catches up with the true distance by rising this steeply, which takes about four cells.
  static constexpr float lipschitz = 1.5F;

  /// `scale` leads from the surface's space to the grid's, and the grid reaches `margin` beyond it.
  /// Without `is_smooth`, its slope is off by a few percent, which only the normals of an offset would show.
  DistanceGrid(const ImplicitSurface& source, const Vec3<float>& scale, float margin, float cell,
               bool is_smooth);

  template <class F>
  [[nodiscard]] F at(const Vec3<F>& p) const {
    const Vec3<F> place = (p - corner_) * (1 / cell_);
    const Vec3<F> inside = clamp(place, splat(1.0F), cast<float>(nodes_) - splat(2.0F));
    const auto nearest = each(inside, nearest_node<F>);
    const auto first = dot(each(nearest, [](auto x) { return to_word(x - 1.0F); }), strides());
    const F total = solid_spline(values_.data(), first, strides(), inside - nearest);
    return length(max(total, 0.0F), length(place - inside) * cell_);
  }

 private:
  [[nodiscard]] Vec3<std::uint32_t> strides() const { return {1, nodes_.x, nodes_.x * nodes_.y}; }
  [[nodiscard]] Vec3<float> place_of(std::uint32_t node) const;

  float cell_;
  Vec3<float> corner_;
  Vec3<std::uint32_t> nodes_;
  std::vector<float> values_;
};

}  // namespace octaray::sdf
