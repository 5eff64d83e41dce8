#include "world/plate_image.h"

#include "camera/film_space.h"
#include "import/image_source.h"

namespace octaray {
namespace {

double texels_per_pixel(const Vec2<int>& texels, const Vec2<int>& pixels) {
  return min(1.0 * texels.x / pixels.x, 1.0 * texels.y / pixels.y);
}

/// A small render of a large plate would alias.
LinearImage reduced_to(const Plate& plate, const Vec2<int>& size) {
  std::shared_ptr<const Mipmap> pixels = pixels_of(*plate.bitmap);
  const ColorEncoding encoding = pixels->encoding.overruled_by(plate.color_space);
  while (texels_per_pixel(pixels->size(), size) >= 2)
    pixels = {pixels, &pixels->halved(encoding.to_linear && pixels->format().is_whole())};
  return {pixels, encoding};
}

}  // namespace

PlateImage::PlateImage(const Plate& plate, const Viewpoint& view)
    : image(reduced_to(plate, view.size)),
      to_film(cast<float>(inverse(translation(-view.position) * film_to_scene(view)))) {
  const Vec2 texels{plate.bitmap->width, plate.bitmap->height};
  const double scale = texels_per_pixel(texels, view.size);
  uv_per_pixel = {static_cast<float>(scale / texels.x), static_cast<float>(scale / texels.y)};
}

}  // namespace octaray
