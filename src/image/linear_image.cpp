#include "image/linear_image.h"

#include <algorithm>
#include <utility>

#include "image/texel_values.h"

namespace octaray {

LinearImage::LinearImage(std::shared_ptr<const Mipmap> stored, const ColorEncoding& encoding)
    : pixels(std::move(stored)) {
  if (encoding.to_rec709) to_rec709 = cast<float>(*encoding.to_rec709);
  if (!encoding.to_linear) return;
  const auto decode = [&](double value) { return static_cast<float>(encoding.to_linear(value)); };
  const TexelFormat format = pixels->format();
  if (format.is_whole()) {
    for (std::uint32_t code = 0; code <= format.top(); ++code)
      decoded.push_back(decode(1.0 * code / format.top()));
    return;
  }
  // Floats with a curve are too rare to be worth decoding as they are read.
  const auto linear = Mipmap::generate(pixels->size(), format.channels == 4, [&](int x, int y) {
    const auto [red, green, blue, alpha] = pixels->texel(x, y);
    const float coverage = pixels->is_premultiplied && alpha > 0 ? alpha : 1;
    return Rgba<float>{decode(red / coverage), decode(green / coverage), decode(blue / coverage), alpha};
  });
  pixels = linear;
}

std::vector<Vec3<float>> LinearImage::row(int y) const {
  std::vector<Rgba<float>> texels(static_cast<std::size_t>(pixels->size().x));
  pixels->read_texels(0, y, texels);
  std::vector<Vec3<float>> colors(texels.size());
  std::ranges::transform(texels, colors.begin(), [&](const Rgba<float>& texel) {
    const Vec3<float> linear = each(Vec3{texel[0], texel[1], texel[2]}, [&](float value) {
      return decoded.empty()
                 ? value
                 : decoded[to_stored<std::uint32_t>(value * static_cast<float>(decoded.size() - 1))];
    });
    return to_rec709 ? to_rec709->vector(linear) : linear;
  });
  return colors;
}

}  // namespace octaray
