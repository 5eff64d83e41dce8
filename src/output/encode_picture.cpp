#include <OpenImageIO/filesystem.h>

#include "output/encoding.h"
#include "parallel/parallel.h"

namespace octaray {
namespace {

/// An even number, since dithering looks at rows in pairs.
constexpr int rows_per_band = 32;

std::vector<std::byte> encoded_pixels(const Picture& picture, const Encoding& encoding) {
  const Rect window = encoding.window();
  const std::size_t row_bytes = encoding.spec().scanline_bytes(true);
  std::vector<std::byte> pixels(row_bytes * static_cast<std::size_t>(window.height));
  const int first_band = window.y / rows_per_band;
  parallel_for(
      static_cast<std::size_t>((window.bottom() - 1) / rows_per_band + 1 - first_band),
      [&](std::size_t band) {
        const Rect area = window.overlap(
            {window.x, (first_band + static_cast<int>(band)) * rows_per_band, window.width, rows_per_band});
        std::vector<float> planes;
        planes.reserve(std::size_t{4} * area.width * area.height);
        for (int channel = 0; channel < 4; ++channel) {
          for (int y = area.y; y < area.bottom(); ++y) {
            for (int x = area.x; x < area.right(); ++x) planes.push_back(picture.at(x, y, channel));
          }
        }
        encoding.encode({area, planes.data(), area.width, std::ptrdiff_t{area.width} * area.height}, area,
                        &pixels[row_bytes * static_cast<std::size_t>(area.y - window.y)], row_bytes);
      });
  return pixels;
}

}  // namespace

std::string encode(const Picture& picture, const ImageSettings& image, DisplayFormat format) {
  const std::string name = format == DisplayFormat::png ? "png" : "jpeg";
  const auto encoding = display_encoding(image, picture.frame, name, std::nullopt);
  std::vector<std::byte> pixels;
  run_on_threads(available_cpus(), [&] { pixels = encoded_pixels(picture, *encoding); });
  OIIO::Filesystem::IOVecOutput bytes;
  const auto output = OIIO::ImageOutput::create(name, &bytes);
  if (!output) throw Error(OIIO::geterror());
  if (!output->open(name, encoding->spec()) || !output->write_image(encoding->spec().format, pixels.data()) ||
      !output->close())
    throw Error(output->geterror());
  return {bytes.buffer().begin(), bytes.buffer().end()};
}

}  // namespace octaray
