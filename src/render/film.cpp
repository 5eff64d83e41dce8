#include "render/film.h"

#include <algorithm>
#include <cstring>

namespace octaray {

Film::Film(int tile_size)
    : tile_size_(tile_size),
      sums_(static_cast<std::size_t>(square(tile_size) / lanes)),
      pixels_(static_cast<std::size_t>(square(tile_size) * channels)) {}

void Film::add(std::size_t block, int taken, int samples, const Wave::Result* results) {
  for (std::size_t packet = 0; packet < block_packets; ++packet) {
    Sums sums{};
    for (int sample = 0; sample < samples; ++sample) {
      const auto& [color, alpha] = results[static_cast<std::size_t>(sample) * block_packets + packet];
      // With room for a million such samples, no sum can overflow.
      const Float3 usable = select(sum(abs(color)) < vast, color, splat<Float>(0.0F));
      sums = {{sums.color + usable, sums.alpha + alpha}, sums.brightness_squared + square(mean(usable))};
    }
    Sums& total = sums_[block * block_packets + packet];
    if (taken > 0)
      sums = {{sums.color + total.color, sums.alpha + total.alpha},
              sums.brightness_squared + total.brightness_squared};
    total = sums;
  }
}

bool Film::is_smooth(std::size_t block, int taken, float threshold) const {
  const float per_sample = 1 / static_cast<float>(taken);
  return std::all_of(
      &sums_[block * block_packets], &sums_[block * block_packets] + block_packets, [&](const Sums& sums) {
        const Float brightness = mean(sums.color) * per_sample;
        const Float variance_of_mean =
            (sums.brightness_squared * per_sample - square(brightness)) * per_sample;
        // The error is measured against the root of the brightness, or above white against the brightness
        // itself.
        return none(variance_of_mean > square(threshold) * max(max(brightness, square(brightness)), 0.01F));
      });
}

void Film::develop(std::size_t block, int taken) {
  constexpr int run = std::min(lanes, block_side);
  const int blocks_across = tile_size_ / block_side;
  const int number = static_cast<int>(block);
  float* const corner = pixels_.data() + std::ptrdiff_t{block_side} *
                                             (number / blocks_across * tile_size_ + number % blocks_across);
  const Float samples = static_cast<float>(taken);
  for (std::size_t packet = 0; packet < block_packets; ++packet) {
    const Sums& sums = sums_[block * block_packets + packet];
    float* plane = corner;
    for (const Float sum : {sums.color.x, sums.color.y, sums.color.z, sums.alpha}) {
      const Float values = taken == 1 ? sum : sum / samples;
      for (int first = 0; first < lanes; first += run) {
        const int ray = static_cast<int>(packet) * lanes + first;
        std::memcpy(plane + std::ptrdiff_t{ray / block_side} * tile_size_ + ray % block_side,
                    reinterpret_cast<const float*>(&values) + first, run * sizeof(float));
      }
      plane += square(tile_size_);
    }
  }
}

Tile Film::pixels(const Rect& area) const { return {area, pixels_.data(), tile_size_, square(tile_size_)}; }

}  // namespace octaray
