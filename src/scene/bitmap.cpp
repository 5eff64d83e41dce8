#include "scene/bitmap.h"

#include <OpenImageIO/imageio.h>
#include <OpenImageIO/strutil.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "math/vector.h"
#include "scene/input_file.h"

namespace octaray {

namespace {

/// Cameras store a picture as the sensor lay, with EXIF's number for how to turn it.
Bitmap upright(Bitmap stored, int orientation) {
  if (orientation < 2 || orientation > 8) return stored;
  const bool transposes = orientation >= 5;
  const bool mirrors_x = orientation == 2 || orientation == 3 || orientation >= 7;
  const bool mirrors_y = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
  Bitmap shown = stored;
  if (transposes) std::swap(shown.width, shown.height);
  for (int i = 0; i < shown.width * shown.height; ++i) {
    auto [y, x] = std::div(i, shown.width);
    if (transposes) std::swap(x, y);
    const int from =
        (mirrors_y ? stored.height - 1 - y : y) * stored.width + (mirrors_x ? stored.width - 1 - x : x);
    shown.pixels[i] = stored.pixels[from];
    if (!shown.alphas.empty()) shown.alphas[i] = stored.alphas[from];
  }
  return shown;
}

}  // namespace

Bitmap read_bitmap(const std::filesystem::path& file) {
  open_input(file);
  const auto unreadable = [&](const std::string& cause) {
    return Error(
        fmt::format("cannot read the image '{}': {}", file.string(), cause.substr(0, cause.find('\n'))));
  };
  OIIO::ImageSpec request;
  request.attribute("oiio:UnassociatedAlpha", 1);
  const auto input = OIIO::ImageInput::open(file.string(), &request);
  if (!input) throw unreadable(OIIO::geterror());
  const OIIO::ImageSpec spec = input->spec();
  if (spec.image_pixels() == 0 || spec.image_pixels() > limits::bitmap_pixels || spec.depth != 1 ||
      spec.deep) {
    throw unreadable(fmt::format("it must be a flat image of 1 to {} pixels", limits::bitmap_pixels));
  }

  const std::string space = spec.get_string_attribute("oiio:ColorSpace");
  Bitmap bitmap{spec.width, spec.height, std::vector<Vec3<float>>(spec.image_pixels()),
                !spec.format.is_floating_point() && !OIIO::Strutil::icontains(space, "lin")};
  const int channels = spec.nchannels >= 3 ? 3 : 1;
  if (!input->read_image(0, 0, 0, channels, OIIO::TypeFloat, bitmap.pixels.data(), sizeof(Vec3<float>))) {
    throw unreadable(input->geterror());
  }
  if (spec.alpha_channel >= 0) {
    bitmap.alphas.resize(bitmap.pixels.size());
    if (!input->read_image(0, 0, spec.alpha_channel, spec.alpha_channel + 1, OIIO::TypeFloat,
                           bitmap.alphas.data()))
      throw unreadable(input->geterror());
  }
  // A sun that overflowed a half-float file stays the brightest thing in it.
  constexpr float largest_half = 65504;
  const auto usable = [](float value) { return value == infinity ? largest_half : max(value, 0.0F); };
  for (Vec3<float>& pixel : bitmap.pixels) pixel = each(channels == 1 ? splat(pixel.x) : pixel, usable);
  return upright(std::move(bitmap), spec.get_int_attribute("Orientation", 1));
}

}  // namespace octaray
