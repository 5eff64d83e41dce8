#pragma once

#include <bit>
#include <optional>

#include "image/mipmap.h"

namespace octaray {

enum class WrapMode { repeat, clamp };

/// Reads and filters one level of a `Mipmap`. Materials and skies run it on packets, and GLSL on the terms
/// of its graph: `F` is their float and `W` their word, and `gather(words, index)` reads the image's words.
///
/// Places are in texels from the top left. Whatever they are, NaN included, it reads inside the image.
template <class F, class W, class Words>
struct ImageSampler {
  TexelFormat format;
  Words words;
  Vec2<F> size;
  W first_texel;
  F opaque;  ///< 1, the alpha of an image that has none.
  Vec2<WrapMode> wrap;
  bool is_flipped = false;  ///< Whether places count from the bottom row instead.
  /// For whole numbers, the colour that each stands for. Without it, the highest is 1.
  std::optional<Words> decoded{};
  bool premultiplies = false;  ///< Whether colours are multiplied by their alpha and `least_coverage`.

  /// `x` and `y` are whole numbers.
  [[nodiscard]] Rgba<F> texel(F x, F y) const {
    return unpack(row_start(wrapped(y, size.y, wrap.y)) + to_word(wrapped(x, size.x, wrap.x)));
  }

  [[nodiscard]] Rgba<F> bilerp(F x, F y) const {
    const Neighbours columns = neighbours(x, size.x, wrap.x);
    const Neighbours rows = neighbours(y, size.y, wrap.y);
    const auto along = [&](F row) {
      const W start = row_start(row);
      return lerp(unpack(start + to_word(columns.before)), unpack(start + to_word(columns.after)),
                  columns.share_of_after);
    };
    return lerp(along(rows.before), along(rows.after), rows.share_of_after);
  }

  static Rgba<F> lerp(const Rgba<F>& a, const Rgba<F>& b, F share_of_b) {
    const auto part = [&](std::size_t i) { return a[i] + (b[i] - a[i]) * share_of_b; };
    return {part(0), part(1), part(2), part(3)};
  }

  struct Neighbours {
    F before;
    F after;
    F share_of_after;
  };

  static F wrapped(F place, F side, WrapMode mode) {
    if (mode == WrapMode::repeat) place = place - side * floor((place + 0.5F) / side);
    return select(place > 0.0F, min(place, side - 1.0F), 0.0F);
  }

  static Neighbours neighbours(F place, F side, WrapMode mode) {
    const F from_centre = place - 0.5F;
    const F whole = floor(from_centre);
    const F before = wrapped(whole, side, mode);
    const F after = mode == WrapMode::repeat ? select(before + 1.0F < side, before + 1.0F, 0.0F)
                                             : wrapped(whole + 1.0F, side, mode);
    return {before, after, from_centre - whole};
  }

 private:
  [[nodiscard]] W row_start(F row) const {
    return to_word(is_flipped ? size.y - 1.0F - row : row) * to_word(size.x) + first_texel;
  }

  /// Moving a half's exponent and mantissa into a float's gives its value over 2^112. It goes by way of a
  /// normal number, since denormals are flushed.
  static F from_half(W half) {
    const F normal = as_float(((half & 0x7fffU) << 13) + (112U << 23));
    const F magnitude = select(normal < 0x1p-14F, normal * 2.0F - 0x1p-14F, normal);
    return select(has_bits(half, 0x8000U), -magnitude, magnitude);
  }

  [[nodiscard]] F to_number(W bits, bool is_color) const {
    if (format.depth == TexelFormat::Depth::single) return as_float(bits);
    const W code = bits & format.top();
    if (format.depth == TexelFormat::Depth::half) return from_half(code);
    if (decoded && is_color) return as_float(gather(*decoded, code));
    return to_float(code) * (1.0F / static_cast<float>(format.top()));
  }

  [[nodiscard]] Rgba<F> unpack(W index) const {
    const std::uint32_t per_word = 32U >> std::countr_zero(static_cast<unsigned>(format.bits()));
    if (format.channels == 1) {
      W bits = gather(words, index >> std::countr_zero(per_word));
      for (std::uint32_t place = 1; place < per_word; place *= 2)
        bits = select(has_bits(index, place), bits >> static_cast<int>(place) * format.bits(), bits);
      const F grey = to_number(bits, true);
      return {grey, grey, grey, opaque};
    }
    const auto channels = static_cast<std::uint32_t>(format.channels);
    const W first_word = index * (channels >> std::countr_zero(per_word));
    Rgba<F> values{opaque, opaque, opaque, opaque};
    W bits = first_word;
#pragma GCC unroll 4
    for (std::uint32_t channel = 0; channel < values.size(); ++channel) {
      if (channel >= channels) break;
      const bool starts_word = (channel & (per_word - 1)) == 0;
      bits = starts_word ? gather(words, first_word + (channel >> std::countr_zero(per_word)))
                         : bits >> format.bits();
      values[channel] = to_number(bits, channel < 3);
    }
    for (std::size_t i = 0; i < 3 && premultiplies; ++i) values[i] = values[i] * (values[3] + least_coverage);
    return values;
  }
};

}  // namespace octaray
