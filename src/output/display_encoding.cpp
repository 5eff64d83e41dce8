#include <algorithm>
#include <cmath>
#include <cstring>

#include "image/icc_profile.h"
#include "math/srgb.h"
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

struct Row {
  const float *red, *green, *blue, *alpha;

  Row(const Tile& tile, int x, int y)
      : red(tile.at(x, y, 0)), green(tile.at(x, y, 1)), blue(tile.at(x, y, 2)), alpha(tile.at(x, y, 3)) {}
  [[nodiscard]] Vec3<float> color(int x) const { return {red[x], green[x], blue[x]}; }
};

/// A colour that is the same as its neighbour's has no bands to hide, and is only rounded.
void dither(const Tile& tile, const Vec2<int>& start, std::span<float> thresholds) {
  const Rect whole = tile.area;
  const Row row(tile, whole.x, start.y);
  const Row other(tile, whole.x, std::clamp(start.y ^ 1, whole.y, whole.bottom() - 1));
  for (int x = start.x; float& threshold : thresholds) {
    const bool varies =
        row.color(x - whole.x) != other.color(std::clamp((x ^ 1) - whole.x, 0, whole.width - 1));
    threshold = varies ? dither_threshold(x, start.y) : nearest;
    ++x;
  }
}

/// A pixel is put together in one word, with red lowest, so that the loop is vectorised.
template <class Pixel, std::size_t bytes = sizeof(Pixel)>
void quantize(std::span<const Vec3<float>> colors, const float* alphas, const float* thresholds,
              std::byte* __restrict to) {
  constexpr int bits = 2 * sizeof(Pixel);
  const auto level = [](float value, float rounding) {
    constexpr float top = (1 << bits) - 1;
    return static_cast<Pixel>(static_cast<int>(clamp(value * top + rounding, 0.0F, top)));
  };
  for (std::size_t x = 0; x < colors.size(); ++x) {
    const Pixel pixel = level(colors[x].x, thresholds[x]) | level(colors[x].y, thresholds[x]) << bits |
                        level(colors[x].z, thresholds[x]) << 2 * bits | level(alphas[x], 0.5F) << 3 * bits;
    std::memcpy(to + x * bytes, &pixel, bytes);
  }
}

/// In the format's own words where it has them, since more readers know those than a profile.
void state_encoding(const ColorEncoding& encoding, const std::string& format, OIIO::ImageSpec& spec) {
  if (!encoding.to_rec709 && encoding.follows(srgb_to_linear)) {
    // OpenImageIO 2.4 breaks a TIFF that it tags so while writing through a proxy. Untagged, it is sRGB too.
    if (format != "tiff") spec.attribute("oiio:ColorSpace", "sRGB");
    return;
  }
  if (format == "png" && !encoding.to_linear) spec.attribute("oiio:ColorSpace", "Linear");
  if (format == "png" && !encoding.to_linear && !encoding.to_rec709) return;
  const std::vector<std::uint8_t> profile = make_icc_profile(encoding);
  spec.attribute("ICCProfile", OIIO::TypeDesc(OIIO::TypeDesc::UINT8, static_cast<int>(profile.size())),
                 profile.data());
}

PixelLayout layout_of(const ImageSettings& image, const std::string& format) {
  return {.has_alpha = format != "jpeg", .is_deep = image.bit_depth == 16 && format != "jpeg"};
}

class DisplayEncoding final : public Encoding {
 public:
  DisplayEncoding(const ImageSettings& image, const Frame& frame, const std::string& format,
                  std::optional<ClipFormat> clip)
      : view_(view_transform(image)),
        gain_(static_cast<float>(std::exp2(image.exposure))),
        clip_name_(clip ? name_of(*clip) : ""),
        layout_(clip ? frame_layout(*clip, image) : layout_of(image, format)),
        dithers_(image.dither && !layout_.is_deep && format != "jpeg" &&
                 (image.ocio || image.view != View::raw)),
        window_(display_window(frame)),
        spec_(window_.width, window_.height, layout_.channels(),
              layout_.is_deep ? OIIO::TypeUInt16 : OIIO::TypeUInt8) {
    spec_.attribute("oiio:UnassociatedAlpha", 1);
    if (view_.encoding) state_encoding(*view_.encoding, format, spec_);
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
  [[nodiscard]] std::string config_id() const override { return view_.config_id + clip_name_; }
  [[nodiscard]] std::vector<std::filesystem::path> files() const override { return view_.files; }
  [[nodiscard]] Rect window() const override { return window_; }

  void encode(const Tile& tile, const Rect& area, std::byte* first_pixel,
              std::size_t row_bytes) const override {
    const auto width = static_cast<std::size_t>(area.width);
    std::vector<Vec3<float>> colors(width);
    std::vector<float> thresholds(width, nearest);
    auto* store = layout_.is_deep ? quantize<std::uint64_t> : quantize<std::uint32_t>;
    if (!layout_.has_alpha) store = layout_.is_deep ? quantize<std::uint64_t, 6> : quantize<std::uint32_t, 3>;
    for (int y = area.y; y < area.bottom(); ++y, first_pixel += row_bytes) {
      const Row row(tile, area.x, y);
      // Alpha is divided out in linear light, before anything is rounded. Without one, the picture is over
      // black.
      const float opaque = layout_.has_alpha ? 1 : 0;
      for (int x = 0; x < area.width; ++x) {
        const float alpha = row.alpha[x];
        colors[x] = row.color(x) * (alpha > 0 && alpha < opaque ? gain_ / alpha : gain_);
      }
      view_.apply(colors);
      if (dithers_) dither(tile, {area.x, y}, thresholds);
      store(colors, row.alpha, thresholds.data(), first_pixel);
    }
  }

 private:
  ViewTransform view_;
  float gain_;
  std::string clip_name_;
  PixelLayout layout_;
  bool dithers_;
  Rect window_;
  OIIO::ImageSpec spec_;
};

}  // namespace

std::unique_ptr<Encoding> display_encoding(const ImageSettings& image, const Frame& frame,
                                           const std::string& format, std::optional<ClipFormat> clip) {
  return std::make_unique<DisplayEncoding>(image, frame, format, clip);
}

Rect display_window(const Frame& frame) {
  const Rect window = frame.window.overlap({0, 0, frame.size.x, frame.size.y});
  if (window.width < 1 || window.height < 1) throw Error("the crop is all overscan, which only an EXR holds");
  return window;
}

}  // namespace octaray
