#pragma once

#include <memory>
#include <vector>

#include "geometry/sdf/primitives.h"
#include "geometry/sdf/spline.h"

namespace octaray::sdf {

/// Heights on a grid, and how far points are from them.
///
/// The height above the ground, times the cosine of its steepest slope, is a safe step but far too short
/// wherever it is gentler. So there are also envelopes: what the ground would be if sand were heaped on it,
/// at a few angles, or it were dug away at them. Each gives a safe step too, and the longest is about the
/// true distance.
class HeightTable {
 public:
  static constexpr float lipschitz = 1.05F;

  /// The heights are at the middles of the cells of a rectangle about the origin, with X counting fastest.
  HeightTable(const std::vector<float>& heights, const Vec2<int>& cells, const Vec2<float>& size);

  template <class F>
  [[nodiscard]] F distance(const Vec3<F>& p) const {
    const auto place = [](const F& x, float cell, std::uint32_t nodes) {
      const auto last = static_cast<float>(nodes - 2);
      return clamp(x * (1 / cell) + 0.5F * (last + 1), 1.0F, last);
    };
    const F x = place(p.x, cell_.x, nodes_.x);
    const F z = place(p.z, cell_.y, nodes_.y);
    const auto along = spline_weights(x - nearest_node(x));
    const auto across = spline_weights(z - nearest_node(z));
    const auto first = to_word(nearest_node(x) - 1.0F) + to_word(nearest_node(z) - 1.0F) * nodes_.x;
    const F above = p.y - flat_spline(values_.data(), first, nodes_.x, along, across);

    const auto side = value_of(above);
    const auto on_side = select(side < 0.0F, first + nodes_.x * nodes_.y, first);
    F longest = abs(above) * cosines_.back();
    for (std::size_t i = 0; i + 1 < cosines_.size(); ++i) {
      const F envelope =
          flat_spline(values_.data() + (2 * i + 1) * nodes_.x * nodes_.y, on_side, nodes_.x, along, across);
      longest = max(longest, times_sign(p.y - envelope, side) * cosines_[i]);
    }
    return times_sign(longest, side);
  }

  [[nodiscard]] std::size_t envelopes() const { return cosines_.size() - 1; }

 private:
  [[nodiscard]] float steepest_slope() const;
  void heap(float* layer, float slope, float side) const;

  Vec2<std::uint32_t> nodes_;
  Vec2<float> cell_;
  std::vector<float> cosines_;  ///< Of each envelope's slope, and last of the steepest.
  std::vector<float> values_;   ///< The heights, and then each envelope above and below them.
};

struct Terrain {
  static constexpr int cost = 4;
  std::shared_ptr<const HeightTable> table;
  Vec2<float> half_size;
  float bottom;
  float top;

  template <class F>
  [[nodiscard]] F distance(const Vec3<F>& p) const {
    const F upright = max(table->distance(p), max(bottom - p.y, p.y - top));
    return box_distance(Vec3{abs(p.x) - half_size.x, upright, abs(p.z) - half_size.y});
  }
};

}  // namespace octaray::sdf
