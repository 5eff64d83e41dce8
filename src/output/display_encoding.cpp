#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <limits>

#include "math/srgb.h"
#include "math/vector.h"
#include "output/encoding.h"

namespace octaray {
namespace {

/// The sRGB curve as short straight pieces, found from a float's leading bits. It is within a tenth of a
/// 16-bit level.
class SrgbCurve {
 public:
  SrgbCurve() {
    for (std::uint32_t knot = 0; knot < knots_.size(); ++knot) {
      knots_[knot] =
          static_cast<float>(linear_to_srgb(std::bit_cast<float>(first_bits + (knot << low_bits))));
    }
  }

  /// For a value from 0 to 1.
  float operator()(float linear) const {
    if (linear < std::bit_cast<float>(first_bits)) return 12.92F * linear;
    const std::uint32_t bits = std::bit_cast<std::uint32_t>(linear) - first_bits;
    const float along = static_cast<float>(bits & ((1U << low_bits) - 1)) / (1U << low_bits);
    return mix(knots_[bits >> low_bits], knots_[(bits >> low_bits) + 1], along);
  }

 private:
  static constexpr int octaves = 9;
  static constexpr int low_bits = 15;
  static constexpr std::uint32_t first_bits = std::bit_cast<std::uint32_t>(1.0F / (1 << octaves));
  std::array<float, (octaves << (23 - low_bits)) + 2> knots_{};
};

/// Bayer's 4 by 4 thresholds: a regular pattern, which compresses far better than noise.
float dither_threshold(int x, int y) {
  const int mixed = x ^ y;
  return (static_cast<float>((mixed & 1) << 3 | (y & 1) << 2 | (mixed & 2) | (y & 2) >> 1) + 0.5F) / 16;
}

class DisplayEncoding final : public Encoding {
 public:
  DisplayEncoding(const Scene& scene, const Frame& frame, const std::string& format)
      : view_(scene.image.view),
        spec_(frame.window.width, frame.window.height, 4,
              scene.image.png_bits == 16 ? OIIO::TypeUInt16 : OIIO::TypeUInt8) {
    spec_.attribute("oiio:UnassociatedAlpha", 1);
    if (view_ != View::raw) spec_.attribute("oiio:ColorSpace", "sRGB");
    if (format == "png") {
      // Eight times as fast as the defaults, for a third more bytes.
      constexpr int sub_filter = 16;
      spec_.attribute("png:compressionLevel", 1);
      spec_.attribute("png:filter", sub_filter);
    }
  }

  [[nodiscard]] const OIIO::ImageSpec& spec() const override { return spec_; }

  void encode(const Tile& tile, const Rect& area, std::byte* first_pixel,
              std::size_t row_bytes) const override {
    for (int y = area.y; y < area.bottom(); ++y, first_pixel += row_bytes) {
      if (spec_.format == OIIO::TypeUInt8) {
        encode_row<std::uint8_t>(tile, area, y, first_pixel);
      } else {
        encode_row<std::uint16_t>(tile, area, y, first_pixel);
      }
    }
  }

 private:
  template <class Level>
  void encode_row(const Tile& tile, const Rect& area, int y, std::byte* to) const {
    constexpr float top_level = std::numeric_limits<Level>::max();
    const bool dithers = sizeof(Level) == 1 && view_ != View::raw;
    const auto color_at = [&](int column, int row) {
      return Vec3{*tile.at(column, row, 0), *tile.at(column, row, 1), *tile.at(column, row, 2)};
    };
    const int other_y = std::min(y ^ 1, tile.area.bottom() - 1);
    for (int x = area.x; x < area.right();
         ++x, to += sizeof(Level) * static_cast<std::size_t>(spec_.nchannels)) {
      const Vec3<float> color = color_at(x, y);
      // A flat colour has no bands to hide.
      const bool is_flat = color == color_at(std::min(x ^ 1, tile.area.right() - 1), other_y);
      const float threshold = dithers && !is_flat ? dither_threshold(x, y) : 0.5F;
      // Alpha is divided out in linear light, before anything is rounded.
      const float alpha = *tile.at(x, y, 3);
      const Vec3<Level> levels = each(alpha > 0 && alpha < 1 ? color / alpha : color, [&](float value) {
        const float unit = clamp(value, 0.0F, 1.0F);
        return static_cast<Level>((view_ == View::raw ? unit : curve_(unit)) * top_level + threshold);
      });
      const std::array pixel{levels.x, levels.y, levels.z, static_cast<Level>(alpha * top_level + 0.5F)};
      std::memcpy(to, pixel.data(), sizeof pixel);
    }
  }

  View view_;
  SrgbCurve curve_;
  OIIO::ImageSpec spec_;
};

}  // namespace

std::unique_ptr<Encoding> display_encoding(const Scene& scene, const Frame& frame,
                                           const std::string& format) {
  return std::make_unique<DisplayEncoding>(scene, frame, format);
}

}  // namespace octaray
