#include "geometry/split.h"

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include "parallel/parallel.h"

namespace octaray {
namespace {

using Item = Bvh::Item;

constexpr int bin_count = 16;
/// A few hundred items show where to split as well as all of them do.
constexpr std::size_t most_sampled = 384;
constexpr std::size_t parallel_chunk = 1 << 16;

/// Bounds with four numbers to a corner, which compile to one instruction each.
struct Hull {
  using Corner [[gnu::vector_size(16)]] = float;
  Corner low{infinity, infinity, infinity, infinity};
  Corner high = -low;

  void include(const Hull& other) {
    low = low < other.low ? low : other.low;
    high = high > other.high ? high : other.high;
  }
  [[nodiscard]] Bounds<float> bounds() const {
    return {{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
  }
};

Hull hull_of(const Item& item) { return std::bit_cast<Hull>(item); }

/// Twice the middle of the item, which orders items just as well.
float key(const Item& item, int axis) {
  const Hull hull = hull_of(item);
  return hull.low[axis] + hull.high[axis];
}

struct Plane {
  int axis;
  float key;
};

std::optional<Plane> best_plane(std::span<const Item> items, std::size_t leaf_size) {
  const std::size_t stride = items.size() / most_sampled + 1;
  Bounds<float> keys;
  for (std::size_t i = 0; i < items.size(); i += stride) keys.include(items[i].low + items[i].high);
  const Vec3<float> spread = keys.size();
  const int axis = spread.x == largest(spread) ? 0 : static_cast<int>(spread.y < spread.z) + 1;
  const float lowest = component(keys.low, axis);
  const float bins_per_key = bin_count * nearly_one / largest(spread);
  if (!std::isfinite(bins_per_key)) return std::nullopt;

  std::array<Hull, bin_count> hulls{};
  std::array<std::size_t, bin_count> counts{};
  for (std::size_t i = 0; i < items.size(); i += stride) {
    const auto bin = static_cast<std::size_t>((key(items[i], axis) - lowest) * bins_per_key);
    hulls[bin].include(hull_of(items[i]));
    counts[bin] += stride;
  }
  std::array<float, bin_count> costs{};
  const auto sweep = [&](int first, int step) {
    Hull hull;
    std::size_t count = 0;
    for (int bin = first, taken = 1; taken < bin_count; bin += step, ++taken) {
      hull.include(hulls[bin]);
      count += counts[bin];
      const std::size_t leaves = (count + leaf_size - 1) >> std::countr_zero(leaf_size);
      costs[step > 0 ? bin + 1 : bin] += hull.bounds().half_area() * static_cast<float>(leaves);
    }
  };
  sweep(0, 1);
  sweep(bin_count - 1, -1);
  const auto first_above = std::min_element(costs.begin() + 1, costs.end()) - costs.begin();
  return Plane{axis, lowest + static_cast<float>(first_above) / bins_per_key};
}

/// Lomuto's scheme, which needs no branch on the coin toss of each item's side.
std::size_t partition_serially(std::span<Item> items, Plane plane) {
  std::size_t below = 0;
  for (Item& item : items) {
    const bool is_below = key(item, plane.axis) < plane.key;
    std::swap(item, items[below]);
    below += is_below ? 1 : 0;
  }
  return below;
}

/// Partitions both halves at once, then exchanges the two runs that lie on the wrong side.
std::size_t partition(std::span<Item> items, Plane plane) {
  if (items.size() <= 4 * parallel_chunk) return partition_serially(items, plane);
  const std::array halves{items.first(items.size() / 2), items.subspan(items.size() / 2)};
  std::array<std::size_t, 2> below{};
  parallel_for(2, [&](std::size_t half) { below[half] = partition(halves[half], plane); });
  const std::size_t misplaced = std::min(halves[0].size() - below[0], below[1]);
  Item* const left = &items[below[0]];
  Item* const right = halves[1].data() + below[1] - misplaced;
  parallel_chunks(misplaced, parallel_chunk, [&](std::size_t begin, std::size_t end) {
    std::swap_ranges(left + begin, left + end, right + begin);
  });
  return below[0] + below[1];
}

}  // namespace

ItemRange measure(std::span<Item> items) {
  if (items.size() > 2 * parallel_chunk) {
    std::vector<Bounds<float>> parts(items.size() / parallel_chunk + 1);
    parallel_chunks(items.size(), parallel_chunk, [&](std::size_t begin, std::size_t end) {
      parts[begin / parallel_chunk] = measure(items.subspan(begin, end - begin)).bounds;
    });
    for (const Bounds<float>& part : parts) parts.front().include(part);
    return {items, parts.front()};
  }
  Hull hull;
  for (const Item& item : items) hull.include(hull_of(item));
  return {items, hull.bounds()};
}

std::pair<ItemRange, ItemRange> split(const ItemRange& range, std::size_t leaf_size) {
  const auto plane = best_plane(range.items, leaf_size);
  std::size_t below = plane ? partition(range.items, *plane) : 0;
  if (below == 0 || below == range.items.size()) below = range.items.size() / 2;
  return {measure(range.items.first(below)), measure(range.items.subspan(below))};
}

}  // namespace octaray
