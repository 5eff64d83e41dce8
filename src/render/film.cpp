#include "render/film.h"

#include <algorithm>
#include <cstring>

namespace octaray {

Film::Film(int tile_size, int planes)
    : tile_size_(tile_size),
      sums_(static_cast<std::size_t>(square(tile_size) / lanes)),
      pixels_(static_cast<std::size_t>(plane_size() * planes)) {}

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

void Film::adjust(std::size_t block, std::size_t packet, const Wave::Result& change) {
  Sums& sums = sums_[block * block_packets + packet];
  sums.color = sums.color + change.color;
  sums.alpha = sums.alpha + change.alpha;
}

void Film::store(std::size_t block, std::size_t packet, int plane, Float values) {
  constexpr int run = std::min(lanes, block_side);
  const int across_bits = std::countr_zero(static_cast<unsigned>(tile_size_ / block_side));
  const int top = static_cast<int>(block >> across_bits) * block_side;
  const int left = static_cast<int>(block) * block_side & (tile_size_ - 1);
  for (int first = 0; first < lanes; first += run) {
    const int ray = static_cast<int>(packet) * lanes + first;
    const int pixel = plane * plane_size() + (top + ray / block_side) * tile_size_ + left + ray % block_side;
    std::memcpy(pixels_.data() + pixel, reinterpret_cast<const float*>(&values) + first, run * sizeof(float));
  }
}

OCTARAY_INLINE_ALL void Film::develop(std::size_t block, int taken) {
  const Float samples = static_cast<float>(taken);
  for (std::size_t packet = 0; packet < block_packets; ++packet) {
    const Sums& sums = sums_[block * block_packets + packet];
    const auto store_mean = [&](int plane, Float sum) {
      store(block, packet, plane, taken == 1 ? sum : sum / samples);
    };
    store_mean(0, sums.color.x);
    store_mean(1, sums.color.y);
    store_mean(2, sums.color.z);
    store_mean(3, sums.alpha);
  }
}

Tile Film::pixels(const Rect& area) const { return {area, pixels_.data(), tile_size_, plane_size()}; }

}  // namespace octaray
