#include "video/raw_frames.h"

#include <OpenImageIO/imageio.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdint>

namespace octaray {
namespace {

template <class Sample>
std::vector<Sample> blank_row(const ClipSettings& clip) {
  return std::vector<Sample>(static_cast<std::size_t>(clip.size().x) * clip.layout.channels());
}

/// On the way to Y'CbCr, ffmpeg takes 16-bit white to be 255 * 256. It would turn 65535 into 943, not 940.
void lower_white(std::span<std::uint16_t> row, std::size_t channels) {
  for (std::size_t pixel = 0; pixel < row.size(); pixel += channels) {
    for (std::uint16_t& color : row.subspan(pixel, 3)) color -= color >> 8;
  }
}

/// A clip that is larger than its picture repeats the last column and the last row.
template <class Sample>
bool send_rows(OIIO::ImageInput& input, const ClipSettings& clip, Ffmpeg& ffmpeg) {
  const int channels = clip.layout.channels();
  std::vector<Sample> row = blank_row<Sample>(clip);
  for (int y = 0; y < clip.size().y; ++y) {
    if (y < clip.picture_size.y) {
      if (!input.read_scanline(y, 0, OIIO::BaseTypeFromC<Sample>::value, row.data())) return false;
      if (clip.size().x > clip.picture_size.x)
        std::copy_n(row.end() - 2 * channels, channels, row.end() - channels);
      if constexpr (sizeof(Sample) > 1) lower_white(row, channels);
    }
    ffmpeg.send(std::as_bytes(std::span(row)));
  }
  return true;
}

}  // namespace

std::vector<std::string> raw_input_arguments(const ClipSettings& clip) {
  const auto [has_alpha, is_deep] = clip.layout;
  const std::array shallow{"rgb24", "rgba"};
  const std::array deep{"rgb48", "rgba64"};
  const std::string pixel_format = (is_deep ? deep : shallow)[has_alpha ? 1 : 0];
  const std::string size = fmt::format("{}x{}", clip.size().x, clip.size().y);
  const std::string rate =
      fmt::format("{}/{}", clip.scene_rate[0], std::int64_t{clip.scene_rate[1]} * clip.step);
  return {"-f", "rawvideo", "-pixel_format", pixel_format, "-video_size", size, "-framerate",
          rate, "-i",       "pipe:0"};
}

void send_frame(const std::filesystem::path& image, const ClipSettings& clip, Ffmpeg& ffmpeg) {
  const auto fail = [&](const std::string& cause) {
    throw Error(fmt::format("cannot read '{}': {}", image.string(), cause));
  };
  OIIO::ImageSpec request;
  request.attribute("oiio:UnassociatedAlpha", 1);
  const auto input = OIIO::ImageInput::open(image.string(), &request);
  if (!input) fail(OIIO::geterror());
  const OIIO::ImageSpec& spec = input->spec();
  if (Vec2<int>{spec.width, spec.height} != clip.picture_size || spec.nchannels != clip.layout.channels())
    fail("another render has replaced it");
  const auto send = clip.layout.is_deep ? send_rows<std::uint16_t> : send_rows<std::uint8_t>;
  if (!send(*input, clip, ffmpeg)) fail(input->geterror());
}

void send_blank_frame(const ClipSettings& clip, Ffmpeg& ffmpeg) {
  std::vector<std::byte> row = blank_row<std::byte>(clip);
  if (clip.layout.is_deep) row.resize(2 * row.size());
  for (int y = 0; y < clip.size().y; ++y) ffmpeg.send(row);
}

}  // namespace octaray
