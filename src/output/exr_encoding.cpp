#include <Imath/half.h>

#include <cstring>

#include "math/vector.h"
#include "output/encoding.h"

namespace octaray {
namespace {

class ExrEncoding final : public Encoding {
 public:
  ExrEncoding(const Scene& scene, const Frame& frame)
      : spec_(frame.window.width, frame.window.height, static_cast<int>(frame.channels.size()),
              scene.image.exr_type == ExrType::half ? OIIO::TypeHalf : OIIO::TypeFloat) {
    spec_.x = frame.window.x;
    spec_.y = frame.window.y;
    spec_.full_width = frame.size.x;
    spec_.full_height = frame.size.y;
    spec_.channelnames = frame.channels;
    spec_.attribute("compression", "zip:2");
  }

  [[nodiscard]] const OIIO::ImageSpec& spec() const override { return spec_; }

  void encode(const Tile& tile, const Rect& area, std::byte* first_pixel,
              std::size_t row_bytes) const override {
    const std::size_t pixel_bytes = spec_.pixel_bytes(true);
    for (int channel = 0; channel < spec_.nchannels; ++channel) {
      const auto store_all = [&](auto convert) {
        for (int y = 0; y < area.height; ++y) {
          const float* from = tile.at(area.x, area.y + y, channel);
          std::byte* to = first_pixel + static_cast<std::size_t>(y) * row_bytes;
          for (int x = 0; x < area.width; ++x, to += pixel_bytes) {
            const auto value = convert(from[x]);
            std::memcpy(to, &value, sizeof value);
          }
        }
        first_pixel += sizeof convert(0.0F);
      };
      if (spec_.channelformat(channel) == OIIO::TypeFloat) {
        store_all([](float value) { return value; });
      } else {
        // What is too bright for a half would become infinity.
        store_all(
            [](float value) { return imath_float_to_half(clamp(value, -float{HALF_MAX}, float{HALF_MAX})); });
      }
    }
  }

 private:
  OIIO::ImageSpec spec_;
};

}  // namespace

std::unique_ptr<Encoding> exr_encoding(const Scene& scene, const Frame& frame) {
  return std::make_unique<ExrEncoding>(scene, frame);
}

}  // namespace octaray
