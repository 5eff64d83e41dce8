#include "image/mipmap.h"

#include <algorithm>
#include <new>

#include "image/texel_values.h"
#include "math/srgb.h"

namespace octaray {
namespace {

constexpr std::size_t rows_per_task = 16;

/// The curve of sRGB for a type of whole numbers, both ways. The way back goes by the root of the light.
template <class Value>
struct SrgbTables {
  static constexpr std::size_t roots = 1 << 16;
  std::vector<float> decoded;
  std::vector<Value> encoded;

  SrgbTables() {
    for (int code = 0; code <= unit_value<Value>; ++code)
      decoded.push_back(static_cast<float>(srgb_to_linear(code / double{unit_value<Value>})));
    for (std::size_t root = 0, code = 0; root <= roots; ++root) {
      const float light = square(static_cast<float>(root) / roots);
      while (code + 1 < decoded.size() && decoded[code] + decoded[code + 1] < 2 * light) ++code;
      encoded.push_back(static_cast<Value>(code));
    }
  }
};

template <class Value>
Value mean_of(const std::array<const Value*, 4>& texels, std::ptrdiff_t channel,
              const std::array<float, 4>& shares, bool is_encoded) {
  const auto total = [&](auto decode) {
    float sum = 0;
    for (std::size_t i = 0; i < texels.size(); ++i) sum += decode(texels[i][channel]) * shares[i];
    return sum;
  };
  if constexpr (std::is_integral_v<Value>) {
    if (is_encoded) {
      static const SrgbTables<Value> tables;
      const float light = total([](Value code) { return tables.decoded[code]; });
      return tables.encoded[to_stored<std::size_t>(sqrt(min(light, 1.0F)) * tables.roots)];
    }
  }
  return to_stored<Value>(total([](Value value) { return static_cast<float>(value); }));
}

template <class Value>
std::array<float, 4> weighed_by_alpha(const std::array<const Value*, 4>& texels,
                                      std::array<float, 4> shares) {
  float total = 0;
  for (std::size_t i = 0; i < texels.size(); ++i)
    total += shares[i] *= max(static_cast<float>(texels[i][3]) / unit_value<Value>, 0.0F) + least_coverage;
  for (float& share : shares) share /= total;
  return shares;
}

Vec2<int> half_of(Vec2<int> size) { return {std::max(size.x / 2, 1), std::max(size.y / 2, 1)}; }

}  // namespace

Mipmap::Mipmap(Vec2<int> size, TexelFormat format) : format_(format) {
  std::uint32_t texels = 0;
  for (;; size = half_of(size)) {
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
  image->has_alpha = has_alpha;
  const int channels = image->format_.channels;
  for_each_row(size.y, [&](int y) {
    float* to = image->values<float>() + std::ptrdiff_t{y} * size.x * channels;
    for (int x = 0; x < size.x; ++x) to = std::copy_n(texel_at(x, y).begin(), channels, to);
  });
  return image;
}

void for_each_row(int rows, const std::function<void(int)>& visit) {
  parallel_chunks(static_cast<std::size_t>(rows), rows_per_task, [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) visit(static_cast<int>(row));
  });
}

/// Each texel is the bilinear value at its centre, as in OpenGL: the mean of four, where the size is even.
template <class Value>
void Mipmap::shrink(const Mipmap& source, const Level& large, const Level& small, Averaging averaging) const {
  const std::ptrdiff_t channels = format_.channels;
  const auto texel_at = [&](const Mipmap& image, const Level& level, int x, int y) {
    return reinterpret_cast<Value*>(image.words_.get()) +
           (level.first_texel + std::ptrdiff_t{y} * level.width + x) * channels;
  };
  for_each_row(small.height, [&](int y) {
    const auto [above, below, down] = Parents(y, small.height, large.height);
    Value* to = texel_at(*this, small, 0, y);
    for (int x = 0; x < small.width; ++x) {
      const auto [left, right, across] = Parents(x, small.width, large.width);
      const std::array<const Value*, 4> texels{
          texel_at(source, large, left, above), texel_at(source, large, right, above),
          texel_at(source, large, left, below), texel_at(source, large, right, below)};
      const std::array shares{(1 - across) * (1 - down), across * (1 - down), (1 - across) * down,
                              across * down};
      const std::array of_color = averaging.weighs_by_alpha ? weighed_by_alpha(texels, shares) : shares;
      for (std::ptrdiff_t channel = 0; channel < channels; ++channel)
        *to++ =
            mean_of(texels, channel, channel < 3 ? of_color : shares, channel < 3 && averaging.is_encoded);
    }
  });
}

std::span<const Mipmap::Level> Mipmap::fill_levels(Averaging averaging) const {
  return filled_levels_.get([&] {
    for (std::size_t level = 1; level < levels_.size(); ++level) {
      with_value_type(format_.depth, [&]<class Value>(Value) {
        shrink<Value>(*this, levels_[level - 1], levels_[level], averaging);
      });
    }
    return std::span(levels_);
  });
}

std::span<const Mipmap::Level> Mipmap::levels() const { return fill_levels({}); }

const Mipmap& Mipmap::halved(bool is_encoded) const {
  return *halved_[is_encoded ? 1 : 0].get([&] {
    const Averaging averaging{!is_premultiplied && !is_opaque(), is_encoded};
    auto half = std::make_shared<Mipmap>(half_of(size()), format_);
    with_value_type(format_.depth, [&]<class Value>(Value) {
      half->shrink<Value>(*this, levels_[0], half->levels_[0], averaging);
    });
    half->fill_levels(averaging);
    return half;
  });
}

bool Mipmap::is_opaque() const {
  return format_.channels < 4 || is_opaque_.get([this] {
    return with_value_type(format_.depth, [&]<class Value>(Value) {
      const auto* texels = reinterpret_cast<const Rgba<Value>*>(words());
      return std::all_of(texels, texels + std::ptrdiff_t{size().x} * size().y, [](const Rgba<Value>& texel) {
        return static_cast<float>(texel[3]) >= unit_value<Value>;
      });
    });
  });
}

void Mipmap::read_texels(int x, int y, std::span<Rgba<float>> texels) const {
  const int channels = format_.channels;
  with_value_type(format_.depth, [&]<class Value>(Value) {
    const Value* values =
        reinterpret_cast<const Value*>(words()) + (std::ptrdiff_t{y} * size().x + x) * channels;
    const auto value = [&](int channel) {
      return static_cast<float>(values[channels == 1 ? 0 : channel]) / unit_value<Value>;
    };
    for (Rgba<float>& texel : texels) {
      texel = {value(0), value(1), value(2), channels == 4 ? value(3) : 1};
      values += channels;
    }
  });
}

Rgba<float> Mipmap::texel(int x, int y) const {
  Rgba<float> one{};
  read_texels(x, y, {&one, 1});
  return one;
}

}  // namespace octaray
