#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "image/color_encoding.h"
#include "parallel/parallel.h"

namespace octaray {

template <class T>
using Rgba = std::array<T, 4>;

/// Where colours are weighed by alpha, this is added to it, so that a wholly transparent part keeps its own.
inline constexpr float least_coverage = 1e-4F;

/// A texel fills whole words of 32 bits, or shares one evenly, so that a packet can gather it.
struct TexelFormat {
  enum class Depth { uint8, uint16, half, single };
  Depth depth;
  int channels;  ///< 1 for an opaque grey, 3 for opaque floats, and otherwise 4.

  static TexelFormat holding(Depth depth, bool has_color, bool has_alpha) {
    if (!has_color && !has_alpha) return {depth, 1};
    return {depth, depth == Depth::single && !has_alpha ? 3 : 4};
  }
  [[nodiscard]] bool is_whole() const { return depth == Depth::uint8 || depth == Depth::uint16; }
  [[nodiscard]] int bits() const { return std::array{8, 16, 16, 32}[static_cast<std::size_t>(depth)]; }
  /// The whole number that stands for 1.
  [[nodiscard]] std::uint32_t top() const { return depth == Depth::uint8 ? 0xffU : 0xffffU; }
};

/// The two texels of a larger level that the centre of a smaller one's lies between.
struct Parents {
  int before;
  int after;
  float share_of_after;

  Parents(int child, int children, int parents) {
    const double place = (child + 0.5) * parents / children - 0.5;
    before = static_cast<int>(place);
    after = std::min(before + 1, parents - 1);
    share_of_after = static_cast<float>(place - before);
  }
};

/// An image at the depth of its file, top row first, with room for ever smaller copies.
class Mipmap {
 public:
  struct Level {
    int width;
    int height;
    std::uint32_t first_texel;
  };

  /// It starts as zeros.
  Mipmap(Vec2<int> size, TexelFormat format);
  /// Of floats. `texel_at` is called from many threads.
  static std::shared_ptr<Mipmap> generate(Vec2<int> size, bool has_alpha,
                                          const std::function<Rgba<float>(int x, int y)>& texel_at);

  [[nodiscard]] Vec2<int> size() const { return {levels_[0].width, levels_[0].height}; }
  [[nodiscard]] TexelFormat format() const { return format_; }
  [[nodiscard]] const std::uint32_t* words() const { return words_.get(); }
  /// The first call averages the stored values down to one texel. Until then the copies take no memory.
  [[nodiscard]] std::span<const Level> levels() const;

  /// Half as large, with all its levels. Those of `levels` are means of numbers, as in OpenGL. These are
  /// means of light: by alpha and, if `is_encoded`, under the curve of sRGB.
  [[nodiscard]] const Mipmap& halved(bool is_encoded) const;
  [[nodiscard]] bool is_opaque() const;
  /// At full size. Whole numbers are scaled to reach 1.
  [[nodiscard]] Rgba<float> texel(int x, int y) const;
  /// The same from there to the right, many times as fast.
  void read_texels(int x, int y, std::span<Rgba<float>> texels) const;
  /// `Value` is the type of the depth.
  template <class Value>
  [[nodiscard]] Value* values() {
    return reinterpret_cast<Value*>(words_.get());
  }

  ColorEncoding encoding{};
  bool is_premultiplied = false;
  bool has_alpha = false;  ///< Even one that is 1 everywhere.

 private:
  struct Averaging {
    bool weighs_by_alpha = false;
    bool is_encoded = false;
  };

  template <class Value>
  void shrink(const Mipmap& source, const Level& large, const Level& small, Averaging averaging) const;
  std::span<const Level> fill_levels(Averaging averaging) const;

  TexelFormat format_;
  std::vector<Level> levels_;
  std::unique_ptr<std::uint32_t, decltype(&std::free)> words_{nullptr, std::free};
  Lazy<std::span<const Level>> filled_levels_;
  std::array<Lazy<std::shared_ptr<const Mipmap>>, 2> halved_;
  Lazy<bool> is_opaque_;
};

/// In parallel.
void for_each_row(int rows, const std::function<void(int)>& visit);

}  // namespace octaray
