#include <Imath/half.h>

#include <cstring>

#include "output/color.h"
#include "output/encoding.h"
#include "output/frame_rate.h"

namespace octaray {
namespace {

class ExrEncoding final : public Encoding {
 public:
  explicit ExrEncoding(const Recipe& recipe)
      : channels_(recipe.channels),
        converts_(recipe.image.color_space != Primaries::rec709),
        to_primaries_(cast<float>(inverse(rgb_to_rec709(chromaticities(recipe.image.color_space))))),
        window_(recipe.frame.window),
        spec_(window_.width, window_.height, static_cast<int>(channels_.size()), OIIO::TypeFloat) {
    spec_.x = window_.x;
    spec_.y = window_.y;
    spec_.full_width = recipe.frame.size.x;
    spec_.full_height = recipe.frame.size.y;
    spec_.channelnames = recipe.frame.channels;
    for (const FilmChannel& channel : channels_) {
      const bool is_half = recipe.image.exr_type == ExrType::half && channel.kind != FilmChannel::Kind::exact;
      spec_.channelformats.push_back(is_half ? OIIO::TypeHalf : OIIO::TypeFloat);
    }
    // Deflate's first levels are several times as fast as its default, for a few percent more bytes.
    const Compression compression = recipe.image.compression;
    const bool deflates = compression == Compression::zip || compression == Compression::zips;
    spec_.attribute("compression", std::string(name_of(compression)) + (deflates ? ":2" : ""));
    spec_.attribute("chromaticities", OIIO::TypeDesc(OIIO::TypeDesc::FLOAT, 8),
                    chromaticities(recipe.image.color_space).data());
    spec_.attribute("FramesPerSecond", OIIO::TypeRational, as_ratio(recipe.image.fps).data());
    spec_.attribute("octaray/frame", recipe.image.frame);
    spec_.attribute("octaray/samples", recipe.image.samples);
    for (const auto& [name, text] : recipe.header.texts) spec_.attribute(name, text);
    for (const auto& [name, matrix] : recipe.header.matrices)
      spec_.attribute(name, OIIO::TypeMatrix44, matrix.data());
    for (const auto& [name, number] : recipe.header.numbers) spec_.attribute(name, number);
    for (const auto& [name, pair] : recipe.header.pairs) spec_.attribute(name, OIIO::TypeFloat2, pair.data());
  }

  [[nodiscard]] const OIIO::ImageSpec& spec() const override { return spec_; }
  [[nodiscard]] Rect window() const override { return window_; }

  void encode(const Tile& tile, const Rect& area, std::byte* first_pixel,
              std::size_t row_bytes) const override {
    const std::size_t pixel_bytes = spec_.pixel_bytes(true);
    std::vector<float> converted(converts_ ? static_cast<std::size_t>(area.width) : 0);
    for (int y = area.y; y < area.bottom(); ++y, first_pixel += row_bytes) {
      std::byte* first_value = first_pixel;
      for (int channel = 0, in_color = 0; channel < spec_.nchannels; ++channel) {
        const float* from = tile.at(area.x, y, channel);
        if (converts_ && channels_[static_cast<std::size_t>(channel)].kind == FilmChannel::Kind::color) {
          convert(tile.at(area.x, y, channel - in_color), tile.channel_stride, in_color, converted);
          from = converted.data();
          in_color = (in_color + 1) % 3;
        }
        const auto store_row = [&](auto narrow) {
          std::byte* to = first_value;
          for (int x = 0; x < area.width; ++x, to += pixel_bytes) {
            const auto value = narrow(from[x]);
            std::memcpy(to, &value, sizeof value);
          }
          first_value += sizeof narrow(0.0F);
        };
        if (spec_.channelformat(channel) == OIIO::TypeFloat) {
          store_row([](float value) { return value; });
        } else {
          // What is too bright for a half would become infinity.
          store_row([](float value) {
            return imath_float_to_half(clamp(value, -float{HALF_MAX}, float{HALF_MAX}));
          });
        }
      }
    }
  }

 private:
  void convert(const float* red, std::ptrdiff_t stride, int primary, std::vector<float>& converted) const {
    for (float& value : converted) {
      value = component(to_primaries_.vector(Vec3{red[0], red[stride], red[2 * stride]}), primary);
      ++red;
    }
  }

  std::vector<FilmChannel> channels_;
  bool converts_;
  Affine<float> to_primaries_;
  Rect window_;
  OIIO::ImageSpec spec_;
};

}  // namespace

std::unique_ptr<Encoding> exr_encoding(const Recipe& recipe) { return std::make_unique<ExrEncoding>(recipe); }

}  // namespace octaray
