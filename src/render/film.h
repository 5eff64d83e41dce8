#pragma once

#include <vector>

#include "octaray/render.h"
#include "render/wave.h"

namespace octaray {

/// Where a block's rays are within it.
inline Vec2<Word> place_in_block(std::size_t packet) {
  const Word ray = lane_numbers() + static_cast<std::uint32_t>(packet * lanes);
  return {ray & std::uint32_t{block_side - 1}, ray >> std::countr_zero(unsigned{block_side})};
}

/// The place in a square of 8 that comes at this point of Morton's order.
inline Vec2<int> morton_place(int code) {
  const auto even_bits = [](int bits) { return (bits & 1) | (bits >> 1 & 2) | (bits >> 2 & 4); };
  return {even_bits(code), even_bits(code >> 1)};
}

/// Adds packets of floats to others or, with `replaces`, copies them.
template <class Packet>
void add_floats(const std::vector<Packet>& values, std::vector<Packet>& totals, bool replaces) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    combine_members(values[i], totals[i], [&](Word from, Word& to) {
      to = replaces ? from : as_word(as_float(from) + as_float(to));
    });
  }
}

/// Sums the samples of one tile, block by block.
class Film {
 public:
  struct Sums : Wave::Result {
    Float brightness_squared;
  };

  Film(int tile_size, int planes);

  /// Adds a block's `samples` results, which follow each other, to the `taken` that it has.
  void add(std::size_t block, int taken, int samples, const Wave::Result* results);
  /// Whether every pixel's standard error, as the eye would weigh it, is below `threshold`.
  [[nodiscard]] bool is_smooth(std::size_t block, int taken, float threshold) const;
  /// Turns a block's sums into pixels.
  void develop(std::size_t block, int taken);

  /// Adds to a packet's sums.
  void adjust(std::size_t block, std::size_t packet, const Wave::Result& change);
  /// Sets the pixels of a block's packet in one plane.
  void store(std::size_t block, std::size_t packet, int plane, Float values);

  [[nodiscard]] std::vector<Sums>& sums() { return sums_; }
  [[nodiscard]] Tile pixels(const Rect& area) const;

 private:
  /// The padding keeps the planes out of each other's cache sets.
  [[nodiscard]] int plane_size() const { return square(tile_size_) + 16; }

  int tile_size_;
  std::vector<Sums> sums_;
  std::vector<float> pixels_;
};

}  // namespace octaray
