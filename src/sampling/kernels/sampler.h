#pragma once

#include "octaray/image.h"
#include "sampling/kernels/dimensions.h"
#include "simd/hash.h"

namespace octaray {

template <class W>
W reverse_bits(W x) {
  x = (x & 0x55555555U) << 1 | (x >> 1 & 0x55555555U);
  x = (x & 0x33333333U) << 2 | (x >> 2 & 0x33333333U);
  x = (x & 0x0f0f0f0fU) << 4 | (x >> 4 & 0x0f0f0f0fU);
  x = (x & 0x00ff00ffU) << 8 | (x >> 8 & 0x00ff00ffU);
  return x << 16 | x >> 16;
}

/// Owen-scrambled Sobol points, shuffled afresh for each pair of dimensions (Burley, 2020). A number
/// depends on the pixel, the sample and the dimension alone, so there is no state to share or to save.
struct Sampler {
  Word pixel_key;
  Word reversed_index;

  static std::uint32_t seed_of(const ImageSettings& image) {
    const std::uint32_t frames = image.animate_seed ? static_cast<std::uint32_t>(image.frame) - 1 : 0;
    return static_cast<std::uint32_t>(image.seed) + frames * key_step;
  }
  static Word key_of(Word x, Word y, std::uint32_t seed) { return hash(x + hash(y + hash(seed))); }

  /// The same numbers, with the first so many pairs of dimensions left out.
  [[nodiscard]] Sampler skipped(Word pairs) const { return {pixel_key + pairs * key_step, reversed_index}; }

  /// One of `count` samples that stand for this one. All those of a pixel are evenly spread together.
  [[nodiscard]] Sampler split(int part, int count) const {
    if (count == 1) return *this;
    return {pixel_key, reverse_bits(reverse_bits(reversed_index) * static_cast<std::uint32_t>(count) +
                                    static_cast<std::uint32_t>(part))};
  }

  [[nodiscard]] RandomStream stream(std::uint32_t dimension) const {
    return {hash(hash(pixel_key + dimension * key_step) ^ hash(reversed_index))};
  }

  [[nodiscard]] Vec2<Float> pair(std::uint32_t dimension) const {
    const Word key = hash(pixel_key + dimension * key_step);
    const Word index = reverse_bits(scramble(reversed_index, key));
    // Sobol's second generator is Pascal's triangle modulo 2, which factors into five shifts.
    Word second = index ^ (index >> 1 & 0x55555555U);
    second = second ^ (second >> 2 & 0x33333333U);
    second = second ^ (second >> 4 & 0x0f0f0f0fU);
    second = second ^ (second >> 8 & 0x00ff00ffU);
    second = second ^ second >> 16;
    const Word next_key = hash(key);
    return {to_unit_interval(reverse_bits(scramble(index, next_key))),
            to_unit_interval(reverse_bits(scramble(second, hash(next_key))))};
  }

 private:
  static constexpr std::uint32_t key_step = 0x9e3779b9U;

  /// Each bit is flipped by a hash of those below it (Laine and Karras, with Vegdahl's constants).
  static Word scramble(Word x, Word key) {
    x = ((x ^ x * 0x3d20adeaU) + key) * (key >> 16 | 1U);
    x = x ^ x * 0x05526c56U;
    return x ^ x * 0x53a22864U;
  }
};

}  // namespace octaray
