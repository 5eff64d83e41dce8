#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "math/bounds.h"

namespace octaray {

struct Ball {
  /// No ray meets a ball of this radius.
  static constexpr float no_radius = std::numeric_limits<float>::quiet_NaN();

  Vec3<float> center;
  float radius;

  static Ball around(const Bounds<float>& box) {
    return {box.center(), 0.5F * room_for_rounding * length(box.size())};
  }
};

/// What a leaf holds of one item: the ball itself or a ball around it, and two numbers of its owner's.
struct LeafEntry {
  Ball ball;
  std::uint32_t object;
  std::uint32_t item;
};

/// A tree as wide as a packet. A node is rows of one value for each child, and a leaf rows of one value
/// for each entry, so that one pass tests them all.
class Bvh {
 public:
  /// Padded so that the compiler can treat each corner as one register.
  struct alignas(32) Item {
    Vec3<float> low;
    std::uint32_t number;
    Vec3<float> high;
    float unused;

    static Item of(const Bounds<float>& bounds, std::size_t number) {
      return {bounds.low, static_cast<std::uint32_t>(number), bounds.high, 0};
    }
  };

  /// Rows 0 to 2 are the low corner and 3 to 5 the high one. Unused children have an empty box.
  static constexpr int child_row = 6;
  static constexpr int node_rows = 7;
  /// Rows 0 to 2 are the centre. Unused entries have `no_radius`.
  static constexpr int radius_row = 3;
  static constexpr int object_row = 4;
  static constexpr int item_row = 5;
  static constexpr int leaf_rows = 6;
  static constexpr std::uint32_t leaf_flag = 0x80000000U;

  /// `column` points into the first row of a leaf.
  static LeafEntry entry_in_column(const float* column, std::size_t width) {
    const auto value = [&](std::size_t row) { return column[row * width]; };
    return {{{value(0), value(1), value(2)}, value(radius_row)},
            std::bit_cast<std::uint32_t>(value(object_row)),
            std::bit_cast<std::uint32_t>(value(item_row))};
  }

  Bvh() = default;
  /// Reorders the items. The result does not depend on the number of threads.
  Bvh(std::span<Item> items, int width, const std::function<LeafEntry(std::uint32_t number)>& entry_of);

  [[nodiscard]] bool empty() const { return depth_ == 0; }
  [[nodiscard]] int depth() const { return depth_; }
  [[nodiscard]] const Bounds<float>& bounds() const { return bounds_; }
  [[nodiscard]] std::size_t leaf_count() const { return leaf_count_; }
  /// Node 0 is the root.
  [[nodiscard]] const float* nodes() const { return nodes_.get(); }
  [[nodiscard]] const float* leaves() const { return leaves_.get(); }
  /// More rows for the leaves: each has `count` vectors of three rows, which `fill` sets for one entry.
  [[nodiscard]] std::vector<float> leaf_vectors(
      std::size_t count, const std::function<void(const LeafEntry&, std::span<Vec3<float>>)>& fill) const;

 private:
  struct Release {
    void operator()(float* rows) const;
  };
  std::unique_ptr<float, Release> nodes_;
  std::unique_ptr<float, Release> leaves_;
  std::size_t width_ = 0;
  int depth_ = 0;
  std::size_t leaf_count_ = 0;
  Bounds<float> bounds_;
};

}  // namespace octaray
