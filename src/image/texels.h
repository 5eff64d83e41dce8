#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "image/mipmap.h"
#include "octaray/glsl.h"

namespace octaray {

/// Where the texels of an image, a cube map or a volume lie, at each level of its mipmap.
struct TexelLayout {
  enum class Shape { flat, cube, volume };
  struct Level {
    Vec3<int> size;  ///< A cube map's has six layers.
    std::uint32_t first_texel;
  };

  TexelLayout(Shape own_shape, Vec3<int> size, TexelFormat own_format, bool wants_border = false);

  /// A border holds the texels beyond each edge: those of the next face, or of the opposite edge. Then the
  /// four to filter always lie in a square.
  [[nodiscard]] int border() const { return has_border ? 1 : 0; }
  [[nodiscard]] std::size_t index_of(const Level& level, int x, int y, int layer) const {
    const std::ptrdiff_t row = std::ptrdiff_t{layer} * (level.size.y + 2 * border()) + y + border();
    return level.first_texel + static_cast<std::size_t>(row * (level.size.x + 2 * border()) + x + border());
  }

  Shape shape;
  TexelFormat format;
  bool has_border;
  std::vector<Level> levels;
  std::uint64_t bytes = 0;
};

/// They have four channels, and start as zeros.
class Texels {
 public:
  /// Shaders count words in 31 bits.
  static constexpr std::uint64_t most_bytes = std::uint64_t{1} << 33;

  explicit Texels(TexelLayout layout);
  /// With its borders and levels. `texel_at` is called from many threads.
  static Texels generate(TexelLayout::Shape shape, Vec3<int> size, TexelFormat::Depth depth,
                         const std::function<Rgba<float>(int x, int y, int layer)>& texel_at);

  [[nodiscard]] const TexelLayout& layout() const { return layout_; }
  [[nodiscard]] const std::uint32_t* words() const { return words_.get(); }
  /// `Value` is the type of the depth.
  template <class Value>
  [[nodiscard]] Rgba<Value>& at(int x, int y, int layer, std::size_t level = 0) {
    return reinterpret_cast<Rgba<Value>*>(words_.get())[layout_.index_of(layout_.levels[level], x, y, layer)];
  }
  /// Works out the borders, and any smaller levels, from the full size.
  void complete(bool has_levels);
  [[nodiscard]] std::uint64_t digest() const;

 private:
  template <class Value>
  void shrink_into(std::size_t level);
  template <class Value>
  void fill_borders(std::size_t level);

  TexelLayout layout_;
  std::unique_ptr<std::uint32_t, decltype(&std::free)> words_;
};

}  // namespace octaray
