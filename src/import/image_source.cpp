#include "import/image_source.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "import/exr_layouts.h"
#include "import/input_file.h"
#include "math/digest.h"
#include "octaray/error.h"

namespace octaray {
namespace {

/// A smaller image with a cube map's proportions is more likely a few bands of colour.
constexpr int smallest_face = 8;

/// Whether it is six squares in a row or a column, or in a cross with nothing around it.
bool looks_like_cube_map(const Mipmap& image) {
  const Vec2<int> size = image.size();
  const auto face_if = [&](int across, int down) {
    const int side = size.x / across;
    return side >= smallest_face && size == Vec2{across * side, down * side} ? side : 0;
  };
  if (face_if(6, 1) + face_if(1, 6) > 0) return true;
  const int face = face_if(4, 3) + face_if(3, 4);
  if (face == 0) return false;
  // Compression blurs the edges of the cross, so only the middles of the squares are compared.
  int blank = 0;
  for (int y = face / 2; y < size.y; y += face) {
    for (int x = face / 2; x < size.x; x += face) blank += image.texel(x, y) == image.texel(0, 0) ? 1 : 0;
  }
  const Vec2<int> crossing{face + face / 2, face + face / 2};
  return blank == 6 && image.texel(crossing.x, crossing.y) != image.texel(0, 0) &&
         image.texel(size.x - 1, size.y - 1) == image.texel(0, 0);
}

}  // namespace

auto ImageSource::located(const auto& read) const {
  try {
    return read();
  } catch (const Error& error) {
    throw SceneError(named_at_,
                     fmt::format("cannot read the image '{}': {}", file_.path.string(), error.what()));
  }
}

ImageSource::ImageSource(ImageInputFile file, std::string layer, Location named_at)
    : file_(std::move(file)),
      layer_(std::move(layer)),
      named_at_(std::move(named_at)),
      header_(located([this] { return read_image_header(file_, layer_); })) {}

std::shared_ptr<const Mipmap> ImageSource::pixels() const {
  return pixels_.get([this] {
    // Taken now, it is that of the bytes that were read, whatever becomes of the file.
    static_cast<void>(digest());
    return located([this] { return read_image(file_, layer_); });
  });
}

std::shared_ptr<const Mipmap> ImageSource::sky() const {
  using Layout = ImageHeader::Layout;
  return sky_.get([this] {
    return located([this, stored = pixels()] {
      const bool has_faces = stored->size().y >= 6;
      if (header_.layout == Layout::exr_cube_map && has_faces) return cube_map_to_latitude_longitude(*stored);
      if (header_.layout == Layout::flat && !looks_like_cube_map(*stored)) return stored;
      throw Error(
          "it is a cube map, and only an EXR states how the faces lie: convert it to latitude and longitude, "
          "twice as wide as high");
    });
  });
}

std::uint64_t ImageSource::digest() const {
  return digest_.get([this] {
    if (file_.bytes) return octaray::digest(*file_.bytes);
    std::ifstream stream(file_.path, std::ios::binary);
    return digest_of(stream);
  });
}

Bitmap open_bitmap(const ImageInputFile& file, const std::string& layer, const Location& named_at) {
  if (!file.bytes) open_input(file.path);
  const auto source = std::make_shared<const ImageSource>(file, layer, named_at);
  return {.width = source->size().x, .height = source->size().y, .source = source};
}

std::shared_ptr<const Mipmap> pixels_of(const Bitmap& bitmap) {
  if (bitmap.source) return bitmap.source->pixels();
  const auto image =
      Mipmap::generate({bitmap.width, bitmap.height}, !bitmap.alphas.empty(), [&](int x, int y) {
        const std::size_t place = std::size_t{1} * y * bitmap.width + x;
        const auto [red, green, blue] = bitmap.pixels[place];
        return Rgba<float>{red, green, blue, bitmap.alphas.empty() ? 1 : bitmap.alphas[place]};
      });
  if (bitmap.srgb_encoded) image->encoding = ColorEncoding::srgb();
  return image;
}

std::shared_ptr<const Mipmap> sky_of(const Bitmap& bitmap) {
  return bitmap.source ? bitmap.source->sky() : pixels_of(bitmap);
}

std::uint64_t digest_of(const Bitmap& bitmap) {
  if (bitmap.source) return bitmap.source->digest();
  const std::array layout{bitmap.width, bitmap.srgb_encoded ? 1 : 0};
  return digest(bitmap.pixels, digest(bitmap.alphas, digest(layout)));
}

}  // namespace octaray
