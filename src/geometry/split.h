#pragma once

#include <span>
#include <utility>

#include "geometry/bvh.h"

namespace octaray {

struct ItemRange {
  std::span<Bvh::Item> items;
  Bounds<float> bounds;
};

ItemRange measure(std::span<Bvh::Item> items);

/// Parts two or more items where the surface area heuristic is least, counting in leaves of `leaf_size`.
std::pair<ItemRange, ItemRange> split(const ItemRange& range, std::size_t leaf_size);

}  // namespace octaray
