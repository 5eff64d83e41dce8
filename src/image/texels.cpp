#include "image/texels.h"

#include <algorithm>
#include <utility>

#include "image/cube_faces.h"
#include "image/texel_values.h"
#include "math/digest.h"

namespace octaray {
namespace {

void for_each_row_of(const Vec3<int>& size, auto visit) {
  for_each_row(size.y * size.z, [&](int row) { visit(row % size.y, row / size.y); });
}

}  // namespace

TexelLayout::TexelLayout(Shape own_shape, Vec3<int> size, TexelFormat own_format, bool wants_border)
    : shape(own_shape), format(own_format), has_border(wants_border || shape == Shape::cube) {
  std::uint64_t texels = 0;
  while (true) {
    levels.push_back({size, static_cast<std::uint32_t>(texels)});
    texels += std::uint64_t{1} * (size.x + 2 * border()) * (size.y + 2 * border()) * size.z;
    const Vec3<int> half = each(size, [](int side) { return std::max(side / 2, 1); });
    const Vec3<int> next{half.x, half.y, shape == Shape::volume ? half.z : size.z};
    if (std::exchange(size, next) == next) break;
  }
  bytes = texels * static_cast<std::uint64_t>(format.channels * format.bits() / 8);
}

// The system gives `calloc` its pages only as they are written. Shaders may load a word more than they use.
Texels::Texels(TexelLayout layout)
    : layout_(std::move(layout)),
      words_(static_cast<std::uint32_t*>(std::calloc(layout_.bytes + 4, 1)), std::free) {
  if (!words_) throw std::bad_alloc();
}

Texels Texels::generate(TexelLayout::Shape shape, Vec3<int> size, TexelFormat::Depth depth,
                        const std::function<Rgba<float>(int x, int y, int layer)>& texel_at) {
  Texels texels({shape, size, {depth, 4}, /*wants_border=*/true});
  with_value_type(depth, [&]<class Value>(Value) {
    for_each_row_of(size, [&](int y, int layer) {
      for (int x = 0; x < size.x; ++x)
        std::ranges::transform(texel_at(x, y, layer), texels.at<Value>(x, y, layer).begin(),
                               [](float value) { return to_stored<Value>(value * unit_value<Value>); });
    });
  });
  texels.complete(true);
  return texels;
}

template <class Value>
void Texels::shrink_into(std::size_t level) {
  const Vec3<int> large = layout_.levels[level - 1].size;
  const Vec3<int> small = layout_.levels[level].size;
  for_each_row_of(small, [&](int y, int layer) {
    const Parents rows(y, small.y, large.y);
    const Parents layers(layer, small.z, large.z);
    for (int x = 0; x < small.x; ++x) {
      const Parents columns(x, small.x, large.x);
      Rgba<float> total{};
      for (unsigned corner = 0; corner < (layers.share_of_after > 0 ? 8U : 4U); ++corner) {
        float share = 1;
        const auto pick = [&](const Parents& parents, unsigned bit) {
          share *= (corner & bit) != 0 ? parents.share_of_after : 1 - parents.share_of_after;
          return (corner & bit) != 0 ? parents.after : parents.before;
        };
        const Rgba<Value>& parent = at<Value>(pick(columns, 1), pick(rows, 2), pick(layers, 4), level - 1);
        for (std::size_t i = 0; i < total.size(); ++i) total[i] += share * static_cast<float>(parent[i]);
      }
      std::ranges::transform(total, at<Value>(x, y, layer, level).begin(), to_stored<Value>);
    }
  });
}

template <class Value>
void Texels::fill_borders(std::size_t level) {
  const Vec3<int> size = layout_.levels[level].size;
  const auto beyond = [&](int x, int y, int layer) -> Vec3<int> {
    if (layout_.shape != TexelLayout::Shape::cube)
      return {(x + size.x) % size.x, (y + size.y) % size.y, layer};
    const float half = 0.5F * static_cast<float>(size.x);
    const auto from_middle = [&](int place) { return (static_cast<float>(place) + 0.5F) / half - 1; };
    const Vec3<float> direction = through_face(layer, from_middle(x), from_middle(y));
    const CubeFace other(direction);
    const auto [s, t, out] = other.in_frame(direction);
    const auto texel = [&](float along) {
      return std::clamp(static_cast<int>((along / out + 1) * half), 0, size.x - 1);
    };
    return {texel(s), texel(t), static_cast<int>(other.number())};
  };
  for (int layer = 0; layer < size.z; ++layer) {
    for (int y = -1; y <= size.y; ++y) {
      for (int x = -1; x <= size.x; x += y < 0 || y == size.y ? 1 : size.x + 1) {
        const Vec3<int> source = beyond(x, y, layer);
        at<Value>(x, y, layer, level) = at<Value>(source.x, source.y, source.z, level);
      }
    }
  }
}

void Texels::complete(bool has_levels) {
  with_value_type(layout_.format.depth, [&]<class Value>(Value) {
    for (std::size_t level = 0; level < (has_levels ? layout_.levels.size() : 1); ++level) {
      if (level > 0) shrink_into<Value>(level);
      if (layout_.border() > 0) fill_borders<Value>(level);
    }
  });
}

std::uint64_t Texels::digest() const {
  return digest_of_bytes(words(), layout_.bytes,
                         Digest().add(layout_.shape, layout_.levels[0].size, layout_.format.depth).value());
}

}  // namespace octaray
