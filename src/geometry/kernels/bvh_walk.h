#pragma once

#include <array>
#include <vector>

#include "geometry/bvh.h"
#include "geometry/kernels/cone.h"

/// What walks the tree, each against a whole node at a time: one ray, one point, and a block's cone.
namespace octaray {

inline Float row(const float* rows, int index) { return Float::load(rows + std::ptrdiff_t{index} * lanes); }
inline Float3 centers(const float* leaf) { return {row(leaf, 0), row(leaf, 1), row(leaf, 2)}; }

inline const float* node_at(const Bvh& tree, std::size_t number) {
  return tree.nodes() + number * Bvh::node_rows * lanes;
}
inline const float* leaf_at(const Bvh& tree, std::size_t number) {
  return tree.leaves() + number * Bvh::leaf_rows * lanes;
}

inline std::size_t number_of_leaf(const Bvh& tree, const float* leaf) {
  return static_cast<std::size_t>(leaf - tree.leaves()) / (std::size_t{Bvh::leaf_rows} * lanes);
}
inline LeafEntry entry_at(const float* leaf, int slot) { return Bvh::entry_in_column(leaf + slot, lanes); }
/// One of those that `Bvh::leaf_vectors` gave.
inline Float3 leaf_vector(const std::vector<float>& rows, std::size_t number) {
  return centers(&rows[number * 3 * lanes]);
}

/// `velocities` are one vector for each leaf, or none.
inline Float3 centers_at(const Bvh& tree, const std::vector<float>& velocities, const float* leaf,
                         float time) {
  if (velocities.empty()) return centers(leaf);
  return centers(leaf) + leaf_vector(velocities, number_of_leaf(tree, leaf)) * time;
}

class RayProbe {
 public:
  /// For each axis, the first of the rows that a ray enters by.
  static Vec3<int> entry_corner(const Vec3<float>& direction) {
    return each(direction, [](float x) { return std::signbit(x) ? 3 : 0; });
  }
  RayProbe(const Vec3<float>& origin, const Vec3<float>& inverse_direction, const Vec3<int>& corner)
      : origin_(cast<Float>(origin)), inverse_(cast<Float>(inverse_direction)), entry_corner_(corner) {}
  RayProbe(const Vec3<float>& origin, const Vec3<float>& inverse_direction)
      : RayProbe(origin, inverse_direction, entry_corner(inverse_direction)) {}

  [[nodiscard]] Span<Float> cross_boxes(const float* node) const {
    const auto corner = [&](const Vec3<int>& first) {
      return Float3{row(node, first.x), row(node, first.y + 1), row(node, first.z + 2)};
    };
    return {largest((corner(entry_corner_) - origin_) * inverse_),
            smallest((corner(splat(3) - entry_corner_) - origin_) * inverse_)};
  }

 private:
  Float3 origin_;
  Float3 inverse_;
  Vec3<int> entry_corner_;
};

class PointProbe {
 public:
  explicit PointProbe(const Vec3<float>& point) : point_(cast<Float>(point)) {}

  [[nodiscard]] Span<Float> cross_boxes(const float* node) const {
    const Float3 low{row(node, 0), row(node, 1), row(node, 2)};
    const Float3 high{row(node, 3), row(node, 4), row(node, 5)};
    return {0.0F, smallest(min(point_ - low, high - point_))};
  }

 private:
  Float3 point_;
};

/// The cone as a box that moves and grows. Each of its six sides has to reach a node's opposite side,
/// which bounds `t` from below or from above.
class ConeProbe {
 public:
  explicit ConeProbe(const Cone& cone) {
    for (int side = 0; side < 6; ++side) {
      const float outward = side < 3 ? 1.0F : -1.0F;
      const float speed = component(cone.axis, side % 3) + outward * cone.growth;
      sides_[side] = {component(cone.origin, side % 3) + outward * cone.radius, finite_reciprocal(speed),
                      Mask(std::signbit(speed) == std::signbit(outward))};
    }
  }

  [[nodiscard]] Span<Float> cross_boxes(const float* node) const {
    Span<Float> span{0.0F, vast};
    for (int side = 0; side < 6; ++side) {
      const auto& [start, slowness, advancing] = sides_[side];
      const Float t = (row(node, side) - start) * slowness;
      span.enter = select(advancing, max(span.enter, t), span.enter);
      span.leave = select(advancing, span.leave, min(span.leave, t));
    }
    return span;
  }

 private:
  struct Side {
    float start;
    float slowness;
    Mask advancing;
  };

  std::array<Side, 6> sides_;
};

/// The balls that a cone may touch before `far`.
inline Mask touched_balls(const Cone& cone, const Float3& middles, Float radii, float far) {
  const Float3 to_center = middles - cone.origin;
  const Float along = dot(to_center, cone.axis);
  // The factor is at least 1 / (1 - growth), for the cone's widening across the ball.
  const Float reach = (radii + cone.radius + cone.growth * along) * (1 + 2 * cone.growth);
  return (length_squared(to_center - cone.axis * along) <= square(reach)) & (along + reach > 0.0F) &
         (along - reach < far);
}

/// One thread's way through a tree.
class BvhWalk {
 public:
  explicit BvhWalk(const Bvh& tree)
      : tree_(tree), stack_(static_cast<std::size_t>(tree.depth() + 1) * lanes) {}

  /// Visits the leaves that the probe crosses from `near` on, nearest first, as long as they start before
  /// `far`, which the visits bring closer.
  void visit_leaves(const auto& probe, float near, const float& far, auto visit_leaf) {
    Pending* const bottom = stack_.data();
    Pending* top = bottom;
    *top++ = {0, 0};
    while (top != bottom) {
      const Pending next = *--top;
      if (next.enter >= far) continue;
      if ((next.link & Bvh::leaf_flag) != 0) {
        visit_leaf(rows_of(next.link));
        continue;
      }
      const float* node = rows_of(next.link);
      const auto [enter, leave] = probe.cross_boxes(node);
      const Float start = max(enter, near);
      const Mask crossed = start <= min(leave * (1 + rounding_error), far);
      // The lane number in the lowest bits makes the keys differ, so that counting them sorts them.
      const Float keys = as_float((as_word(max(start, tiny)) & ~std::uint32_t{lanes - 1}) | lane_numbers());
      for_each_lane(crossed, [&](int child) {
        const float key = lane(keys, child);
        const auto link = std::bit_cast<std::uint32_t>(node[Bvh::child_row * lanes + child]);
        top[count(crossed & (keys > key))] = {key * (1 - 4 * rounding_error), link};
        const float* rows = rows_of(link);
        for (int line = 0; line < Bvh::leaf_rows * lanes; line += floats_per_line)
          __builtin_prefetch(rows + line);
      });
      top += count(crossed);
    }
  }

 private:
  static constexpr int floats_per_line = 16;

  [[nodiscard]] const float* rows_of(std::uint32_t link) const {
    const std::size_t number = link & ~Bvh::leaf_flag;
    return link == number ? node_at(tree_, number) : leaf_at(tree_, number);
  }

  struct Pending {
    float enter;
    std::uint32_t link;
  };

  const Bvh& tree_;
  std::vector<Pending> stack_;
};

}  // namespace octaray
