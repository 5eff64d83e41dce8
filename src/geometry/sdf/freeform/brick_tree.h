#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "geometry/sdf/primitives.h"
#include "geometry/sdf/spline.h"

namespace octaray::sdf {

/// Signed distances as one smooth spline, which is finer only where they need it: an octree of bricks of
/// 8x8x8 cells. A brick starts as its parent's spline, exactly, and takes true values only where all its
/// neighbours are as fine. So no seam shows, and a point reads just one brick.
class BrickTree {
 public:
  /// Of a spline through true distances. It is only likely to hold.
  static constexpr float lipschitz = 1.25F;
  static constexpr int brick_cells = 8;
  static constexpr int deepest_level = 12;

  /// Called from many threads. Each distance comes as an estimate, which is off by at most `error`. Points
  /// that follow each other are close.
  using Measure =
      std::function<void(std::span<const Vec3<float>> points, float error, std::span<float> distances)>;

  struct Settings {
    Vec3<float> corner;
    float finest_cell;
    int levels;  ///< Below the root.
    float tolerance;
    std::size_t most_bricks;
  };

  BrickTree(const Settings& settings, const Measure& measure);

  template <class F>
  [[nodiscard]] F at(const Vec3<F>& p) const {
    const Vec3<F> unit = (p - corner_) * (1 / side_);
    const Vec3<F> inside = clamp(unit, splat(margin), splat(1 - margin));
    // In the cells of the deepest level.
    const auto place = each(inside, [&](const F& x) {
      using Value = decltype(value_of(x));
      return to_word(select(value_of(x) > 0.0F, value_of(x), Value(0.0F)) *
                     static_cast<float>(brick_cells << depth_));
    });
    const auto on_level = [&](int level) {
      return each(place, [&](auto x) { return x >> (depth_ - level + 3); });
    };
    const auto top = on_level(top_level_);
    auto link = gather(top_links_.data(), (top.z << top_level_ | top.y) << top_level_ | top.x);
    for (int level = top_level_; level < depth_; ++level) {
      const auto [x, y, z] = on_level(level + 1);
      const auto child =
          gather(children_.data(), (link >> level_bits) << 3 | (x & 1U) | (y & 1U) << 1 | (z & 1U) << 2);
      link = select(equal(link & level_mask, static_cast<std::uint32_t>(level)) & ~equal(child, 0U), child,
                    link);
    }
    // Adding to a float's exponent scales it by a power of two.
    const Vec3<F> cells = inside * as_float(((link & level_mask) + 130U) << 23);
    const auto cell = each(cells, [](const F& x) { return floor(value_of(x)); });
    const auto first = dot(each(cell, [](auto x) { return to_word(x) & 7U; }), strides) +
                       (link >> level_bits) * brick_values;
    const F value = solid_spline(values_.data(), first, strides, cells - cell - splat(0.5F));
    const F beyond = length(unit - inside) * side_;
    return select(value_of(beyond) > 0.0F, length(value, beyond), value);
  }

  [[nodiscard]] float finest_cell() const { return cell_at(depth_); }
  [[nodiscard]] bool has_inside() const;

 private:
  class Builder;

  /// At the sides of the cube, values have no neighbours and stay coarse. This share of it is never read.
  static constexpr float margin = 0.125F;
  /// A brick also holds a layer of its neighbours' values all round.
  static constexpr std::uint32_t brick_side = brick_cells + 2;
  static constexpr std::uint32_t brick_values = brick_side * brick_side * brick_side;
  static constexpr Vec3<std::uint32_t> strides{1, brick_side, brick_side * brick_side};
  /// A link is a brick's number above its level.
  static constexpr int level_bits = 4;
  static constexpr std::uint32_t level_mask = (1U << level_bits) - 1;

  [[nodiscard]] float cell_at(int level) const { return std::ldexp(side_ / brick_cells, -level); }

  Vec3<float> corner_;
  float side_;
  int depth_ = 0;
  int top_level_ = 0;
  std::vector<float> values_;
  std::vector<std::uint32_t> children_;   ///< Eight links for each brick, or 0 where it has no child.
  std::vector<std::uint32_t> top_links_;  ///< The top levels as a dense grid.
};

/// A mesh or a level set.
struct SampledSolid {
  static constexpr int cost = 8;
  std::shared_ptr<const BrickTree> bricks;
  Bounds<float> bounds;

  template <class F>
  [[nodiscard]] F distance(const Vec3<F>& p) const {
    const F to_bounds = length(max(max(bounds.low - p, p - bounds.high), splat(0.0F)));
    const F value = bricks->at(p);
    return select(value_of(to_bounds) > 0.0F, max(value, to_bounds), value);
  }
};

}  // namespace octaray::sdf
