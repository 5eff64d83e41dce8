#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>

#include "output/color.h"
#include "output/encoding.h"

namespace octaray {
namespace {

/// Bayer's 4 by 4 thresholds: a regular pattern, which compresses far better than noise.
float dither_threshold(int x, int y) {
  const int mixed = x ^ y;
  return (static_cast<float>((mixed & 1) << 3 | (y & 1) << 2 | (mixed & 2) | (y & 2) >> 1) + 0.5F) / 16;
}

/// A shade over a half, so that a shader's 0.5 is still 128 after it has been to linear light and back.
constexpr float nearest = 0.501F;

class DisplayEncoding final : public Encoding {
 public:
  DisplayEncoding(const ImageSettings& image, const Frame& frame, const std::string& format)
      : view_(view_transform(image)),
        gain_(static_cast<float>(std::exp2(image.exposure))),
        has_alpha_(format != "jpeg"),
        is_deep_(image.bit_depth == 16 && format != "jpeg"),
        dithers_(image.dither && !is_deep_ && format != "jpeg" && (image.ocio || image.view != View::raw)),
        window_(frame.window.overlap({0, 0, frame.size.x, frame.size.y})),
        spec_(window_.width, window_.height, has_alpha_ ? 4 : 3,
              is_deep_ ? OIIO::TypeUInt16 : OIIO::TypeUInt8) {
    if (window_.width < 1 || window_.height < 1)
      throw Error("the crop is all overscan, which only an EXR holds");
    spec_.attribute("oiio:UnassociatedAlpha", 1);
    // OpenImageIO 2.4 breaks a TIFF that it tags while writing through a proxy.
    if (!image.ocio && image.view != View::raw && format != "tiff")
      spec_.attribute("oiio:ColorSpace", "sRGB");
    if (format == "png") {
      // Eight times as fast as the defaults, for a third more bytes.
      constexpr int sub_filter = 16;
      spec_.attribute("png:compressionLevel", 1);
      spec_.attribute("png:filter", sub_filter);
    } else if (format == "jpeg") {
      constexpr int largest_side = 65500;
      if (std::max(window_.width, window_.height) > largest_side)
        throw Error("a JPEG is at most 65500 pixels on a side");
      spec_.attribute("compression", "jpeg:95");
      spec_.attribute("jpeg:subsampling", "4:4:4");
    }
  }

  [[nodiscard]] const OIIO::ImageSpec& spec() const override { return spec_; }
  [[nodiscard]] Rect window() const override { return window_; }

  void encode(const Tile& tile, const Rect& area, std::byte* first_pixel,
              std::size_t row_bytes) const override {
    std::vector<Vec3<float>> colors(static_cast<std::size_t>(area.width));
    for (int y = area.y; y < area.bottom(); ++y, first_pixel += row_bytes) {
      for (int x = area.x; Vec3<float> & color : colors) {
        // Alpha is divided out in linear light, before anything is rounded. Without one, the picture is over
        // black.
        const float alpha = *tile.at(x, y, 3);
        color = color_at(tile, x++, y) * (has_alpha_ && alpha > 0 && alpha < 1 ? gain_ / alpha : gain_);
      }
      view_(colors);
      if (is_deep_) {
        quantize<std::uint16_t>(tile, {area.x, y}, colors, first_pixel);
      } else {
        quantize<std::uint8_t>(tile, {area.x, y}, colors, first_pixel);
      }
    }
  }

 private:
  static Vec3<float> color_at(const Tile& tile, int x, int y) {
    return {*tile.at(x, y, 0), *tile.at(x, y, 1), *tile.at(x, y, 2)};
  }

  template <class Level>
  void quantize(const Tile& tile, Vec2<int> place, std::span<const Vec3<float>> colors, std::byte* to) const {
    constexpr float top_level = std::numeric_limits<Level>::max();
    auto& [x, y] = place;
    const int other_y = std::clamp(y ^ 1, tile.area.y, tile.area.bottom() - 1);
    for (const Vec3<float>& color : colors) {
      // A flat colour has no bands to hide.
      const bool varies = color_at(tile, x, y) !=
                          color_at(tile, std::clamp(x ^ 1, tile.area.x, tile.area.right() - 1), other_y);
      const float threshold = dithers_ && varies ? dither_threshold(x, y) : nearest;
      const auto level = [](float value, float rounding) {
        return static_cast<Level>(clamp(value, 0.0F, 1.0F) * top_level + rounding);
      };
      const std::array pixel{level(color.x, threshold), level(color.y, threshold), level(color.z, threshold),
                             level(*tile.at(x, y, 3), 0.5F)};
      std::memcpy(to, pixel.data(), 3 * sizeof(Level));
      if (has_alpha_) std::memcpy(to + 3 * sizeof(Level), &pixel[3], sizeof(Level));
      to += (has_alpha_ ? 4 : 3) * sizeof(Level);
      ++x;
    }
  }

  ViewTransform view_;
  float gain_;
  bool has_alpha_;
  bool is_deep_;
  bool dithers_;
  Rect window_;
  OIIO::ImageSpec spec_;
};

}  // namespace

std::unique_ptr<Encoding> display_encoding(const Recipe& recipe, const std::string& format) {
  return std::make_unique<DisplayEncoding>(recipe.image, recipe.frame, format);
}

}  // namespace octaray
