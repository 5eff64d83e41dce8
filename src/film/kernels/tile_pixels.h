#pragma once

#include <algorithm>
#include <cstring>
#include <span>
#include <vector>

#include "geometry/kernels/ray.h"
#include "octaray/render.h"

namespace octaray {

/// Where a block's rays are within it.
inline Vec2<Word> place_in_block(std::size_t packet) {
  const Word ray = lane_numbers() + static_cast<std::uint32_t>(packet * lanes);
  return {ray & std::uint32_t{block_side - 1}, ray >> std::countr_zero(unsigned{block_side})};
}

/// The place in a square of 8 that comes at this point of Morton's order.
constexpr Vec2<int> morton_place(int code) {
  const auto even_bits = [](int bits) { return (bits & 1) | (bits >> 1 & 2) | (bits >> 2 & 4); };
  return {even_bits(code), even_bits(code >> 1)};
}

constexpr int morton_code(int x, int y) {
  const auto spread = [](int bits) { return (bits & 1) | (bits & 2) << 1 | (bits & 4) << 2; };
  return spread(x) | spread(y) << 1;
}

/// The finished planes of one tile, in rows.
class TilePixels {
 public:
  TilePixels(int tile_size, int planes)
      : tile_size_(tile_size), values_(static_cast<std::size_t>(plane_size() * planes)) {}

  /// Sets the pixels of a block's packet in one plane.
  void store(std::size_t block, std::size_t packet, int plane, Float values) {
    constexpr int run = std::min(lanes, block_side);
    const int across_bits = std::countr_zero(static_cast<unsigned>(tile_size_ / block_side));
    const int top = static_cast<int>(block >> across_bits) * block_side;
    const int left = static_cast<int>(block) * block_side & (tile_size_ - 1);
    for (int first = 0; first < lanes; first += run) {
      const int ray = static_cast<int>(packet) * lanes + first;
      const int pixel =
          plane * plane_size() + (top + ray / block_side) * tile_size_ + left + ray % block_side;
      std::memcpy(values_.data() + pixel, reinterpret_cast<const float*>(&values) + first,
                  run * sizeof(float));
    }
  }

  [[nodiscard]] std::span<float> plane(int number) {
    return {values_.data() + std::ptrdiff_t{number} * plane_size(),
            static_cast<std::size_t>(square(tile_size_))};
  }
  [[nodiscard]] Tile tile(const Rect& area) const { return {area, values_.data(), tile_size_, plane_size()}; }

 private:
  /// A cache line between the planes keeps them out of each other's cache sets.
  static constexpr int padding = 16;

  [[nodiscard]] int plane_size() const { return square(tile_size_) + padding; }

  int tile_size_;
  std::vector<float> values_;
};

}  // namespace octaray
