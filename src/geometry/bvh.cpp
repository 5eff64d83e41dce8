#include "geometry/bvh.h"

#include <algorithm>
#include <bit>
#include <new>
#include <utility>
#include <vector>

#include "geometry/limits.h"
#include "geometry/split.h"
#include "parallel/parallel.h"

namespace octaray {
namespace {

constexpr std::align_val_t cache_line{64};
constexpr std::size_t fewest_items_for_tasks = 2048;
/// Children with this share of the largest one's area would soon be split anyway.
constexpr float share_split_together = 0.5F;

/// The tree's shape, which is found first so that its rows can be allocated exactly.
struct Draft {
  ItemRange range;
  std::vector<Draft> children{};
  std::uint32_t nodes = 0;
  std::uint32_t leaves = 1;
  int depth = 0;
};

void for_each_child(const Draft& draft, const auto& task) {
  if (draft.range.items.size() >= fewest_items_for_tasks) return parallel_for(draft.children.size(), task);
  for (std::size_t child = 0; child < draft.children.size(); ++child) task(child);
}

/// Splits in rounds, all of the larger children at once, so that the top of the tree is parallel too.
void open_children(Draft& draft, std::size_t width) {
  auto& children = draft.children;
  children.reserve(width);
  children.push_back({draft.range});
  const auto urgency = [&](const Draft& child) {
    return child.range.items.size() > width ? child.range.bounds.half_area() + tiny : 0;
  };
  while (children.size() < width) {
    std::ranges::sort(children, [&](auto& a, auto& b) { return urgency(a) > urgency(b); });
    const std::size_t before = children.size();
    std::size_t splits = 0;
    while (splits < std::min(before, width - before) &&
           urgency(children[splits]) > share_split_together * urgency(children[0]))
      ++splits;
    if (splits == 0) return;
    children.resize(before + splits);
    for_each_child(draft, [&](std::size_t i) {
      if (i < splits)
        std::tie(children[i].range, children[before + i].range) = split(children[i].range, width);
    });
  }
}

void grow(Draft& draft, std::size_t width) {
  open_children(draft, width);
  for_each_child(draft, [&](std::size_t i) {
    if (draft.children[i].range.items.size() > width) grow(draft.children[i], width);
  });
  draft.nodes = 1;
  draft.leaves = 0;
  for (const Draft& child : draft.children) {
    draft.nodes += child.nodes;
    draft.leaves += child.leaves;
    draft.depth = std::max(draft.depth, child.depth + 1);
  }
}

struct RowWriter {
  std::size_t width;
  float* nodes;
  float* leaves;
  const std::function<LeafEntry(std::uint32_t)>& entry_of;

  void write_column(float* first, std::initializer_list<float> values) const {
    for (const float value : values) *std::exchange(first, first + width) = value;
  }

  void write_leaf(std::span<const Bvh::Item> items, std::size_t leaf) const {
    for (std::size_t i = 0; i < width; ++i) {
      const auto [ball, object, item] =
          i < items.size() ? entry_of(items[i].number) : LeafEntry{{{}, Ball::no_radius}, 0, 0};
      write_column(leaves + leaf * Bvh::leaf_rows * width + i,
                   {ball.center.x, ball.center.y, ball.center.z, ball.radius, std::bit_cast<float>(object),
                    std::bit_cast<float>(item)});
    }
  }

  void write_node(const Draft& draft, std::uint32_t node, std::uint32_t first_leaf) const {
    std::vector<std::pair<std::uint32_t, std::uint32_t>> starts{{node + 1, first_leaf}};
    starts.reserve(width + 1);
    for (std::size_t i = 0; i < width; ++i) {
      Bounds<float> box{splat(vast), splat(-vast)};
      std::uint32_t link = 0;
      if (i < draft.children.size()) {
        const Draft& child = draft.children[i];
        const auto [next_node, next_leaf] = starts.back();
        box = child.range.bounds.grown(rounding_error * largest(child.range.bounds.reach()));
        link = child.children.empty() ? next_leaf | Bvh::leaf_flag : next_node;
        starts.emplace_back(next_node + child.nodes, next_leaf + child.leaves);
      }
      write_column(
          nodes + std::size_t{node} * Bvh::node_rows * width + i,
          {box.low.x, box.low.y, box.low.z, box.high.x, box.high.y, box.high.z, std::bit_cast<float>(link)});
    }
    for_each_child(draft, [&](std::size_t i) {
      const Draft& child = draft.children[i];
      if (child.children.empty()) return write_leaf(child.range.items, starts[i].second);
      write_node(child, starts[i].first, starts[i].second);
    });
  }
};

}  // namespace

void Bvh::Release::operator()(float* rows) const { ::operator delete(rows, cache_line); }

Bvh::Bvh(std::span<Item> items, int width, const std::function<LeafEntry(std::uint32_t)>& entry_of)
    : width_(static_cast<std::size_t>(width)) {
  if (items.empty()) return;
  Draft root{measure(items)};
  grow(root, width_);
  const auto allocate = [&](std::size_t rows) {
    return static_cast<float*>(::operator new(rows * width_ * sizeof(float), cache_line));
  };
  nodes_.reset(allocate(std::size_t{root.nodes} * node_rows));
  leaves_.reset(allocate(std::size_t{root.leaves} * leaf_rows));
  depth_ = root.depth;
  leaf_count_ = root.leaves;
  bounds_ = root.range.bounds;
  RowWriter{width_, nodes_.get(), leaves_.get(), entry_of}.write_node(root, 0, 0);
}

std::vector<float> Bvh::leaf_vectors(
    std::size_t count, const std::function<void(const LeafEntry&, std::span<Vec3<float>>)>& fill) const {
  std::vector<float> rows(leaf_count_ * count * 3 * width_);
  parallel_chunks(leaf_count_ * width_, fewest_items_for_tasks, [&](std::size_t begin, std::size_t end) {
    std::vector<Vec3<float>> vectors(count);
    for (std::size_t number = begin; number < end; ++number) {
      const std::size_t leaf = number / width_;
      const std::size_t slot = number % width_;
      const LeafEntry entry = entry_in_column(leaves() + leaf * leaf_rows * width_ + slot, width_);
      if (std::isnan(entry.ball.radius)) continue;
      fill(entry, vectors);
      for (std::size_t row = leaf * count * 3; const auto& [x, y, z] : vectors) {
        for (const float value : {x, y, z}) rows[row++ * width_ + slot] = value;
      }
    }
  });
  return rows;
}

}  // namespace octaray
