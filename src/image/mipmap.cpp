#include "image/mipmap.h"

#include <algorithm>
#include <new>

#include "image/texel_values.h"

namespace octaray {
namespace {

constexpr std::size_t rows_per_task = 16;

void for_each_row(int rows, const std::function<void(int)>& visit) {
  parallel_chunks(static_cast<std::size_t>(rows), rows_per_task, [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) visit(static_cast<int>(row));
  });
}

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

}  // namespace

Mipmap::Mipmap(Vec2<int> size, TexelFormat format) : format_(format) {
  std::uint32_t texels = 0;
  for (;; size = {std::max(size.x / 2, 1), std::max(size.y / 2, 1)}) {
    levels_.push_back({size.x, size.y, texels});
    texels += static_cast<std::uint32_t>(size.x * size.y);
    if (size == Vec2{1, 1}) break;
  }
  // The system gives `calloc` its pages only as they are written.
  const std::size_t words = std::size_t{texels} * format.channels * format.bits() / 32 + 1;
  words_.reset(static_cast<std::uint32_t*>(std::calloc(words, sizeof(std::uint32_t))));
  if (!words_) throw std::bad_alloc();
}

std::shared_ptr<Mipmap> Mipmap::generate(Vec2<int> size, bool has_alpha,
                                         const std::function<Rgba<float>(int, int)>& texel_at) {
  auto image =
      std::make_shared<Mipmap>(size, TexelFormat::holding(TexelFormat::Depth::single, true, has_alpha));
  const int channels = image->format_.channels;
  for_each_row(size.y, [&](int y) {
    float* to = image->values<float>() + std::ptrdiff_t{y} * size.x * channels;
    for (int x = 0; x < size.x; ++x) to = std::copy_n(texel_at(x, y).begin(), channels, to);
  });
  return image;
}

/// Each texel is the bilinear value at its centre, as in OpenGL: the mean of four, where the size is even.
template <class Value>
void Mipmap::shrink(const Level& large, const Level& small) const {
  const std::ptrdiff_t channels = format_.channels;
  const auto row_of = [&](const Level& level, int y) {
    return reinterpret_cast<Value*>(words_.get()) +
           (level.first_texel + std::ptrdiff_t{y} * level.width) * channels;
  };
  for_each_row(small.height, [&](int y) {
    const Parents rows(y, small.height, large.height);
    Value* to = row_of(small, y);
    for (int x = 0; x < small.width; ++x) {
      const Parents columns(x, small.width, large.width);
      for (std::ptrdiff_t channel = 0; channel < channels; ++channel) {
        const auto along = [&, before = columns.before, after = columns.after,
                            share = columns.share_of_after](const Value* row) {
          return mix(static_cast<float>(row[before * channels + channel]),
                     static_cast<float>(row[after * channels + channel]), share);
        };
        *to++ = to_stored<Value>(
            mix(along(row_of(large, rows.before)), along(row_of(large, rows.after)), rows.share_of_after));
      }
    }
  });
}

std::span<const Mipmap::Level> Mipmap::levels() const {
  return filled_levels_.get([this] {
    for (std::size_t level = 1; level < levels_.size(); ++level) {
      with_value_type(format_.depth,
                      [&]<class Value>(Value) { shrink<Value>(levels_[level - 1], levels_[level]); });
    }
    return std::span(levels_);
  });
}

Rgba<float> Mipmap::texel(int x, int y) const {
  return with_value_type(format_.depth, [&]<class Value>(Value) -> Rgba<float> {
    const Value* values =
        reinterpret_cast<const Value*>(words()) + (std::ptrdiff_t{y} * size().x + x) * format_.channels;
    const auto value = [&](int channel) { return static_cast<float>(values[channel]) / unit_value<Value>; };
    if (format_.channels == 1) return {value(0), value(0), value(0), 1};
    return {value(0), value(1), value(2), format_.channels == 4 ? value(3) : 1};
  });
}

}  // namespace octaray
