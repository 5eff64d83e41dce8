#include "scene/bitmap.h"

#include <OpenImageIO/imageio.h>
#include <OpenImageIO/strutil.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "math/vector.h"
#include "scene/input_file.h"

namespace octaray {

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
  return bitmap;
}

}  // namespace octaray
