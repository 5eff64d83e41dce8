#include "import/exr_layouts.h"

#include <OpenEXR/ImfEnvmap.h>
#include <OpenEXR/ImfRgbaFile.h>
#include <OpenEXR/ImfStandardAttributes.h>

#include <algorithm>

namespace octaray {
namespace {

/// OpenImageIO 2.4 refuses these files.
class LuminanceChromaInput final : public OIIO::ImageInput {
 public:
  explicit LuminanceChromaInput(std::unique_ptr<Imf::RgbaInputFile> file) : file_(std::move(file)) {
    const auto roi_of = [](const Imath::Box2i& box) {
      return OIIO::ROI(box.min.x, box.max.x + 1, box.min.y, box.max.y + 1, 0, 1, 0, 4);
    };
    m_spec = OIIO::ImageSpec(roi_of(file_->dataWindow()), OIIO::TypeHalf);
    m_spec.set_roi_full(roi_of(file_->displayWindow()));
    if (Imf::hasChromaticities(file_->header())) {
      m_spec.attribute("chromaticities", OIIO::TypeDesc(OIIO::TypeDesc::FLOAT, Chromaticities().size()),
                       &Imf::chromaticities(file_->header()));
    }
  }

  [[nodiscard]] const char* format_name() const override { return "openexr"; }
  bool open(const std::string& /*name*/, OIIO::ImageSpec& /*spec*/) override { return false; }
  bool close() override { return true; }

  bool read_native_scanline(int /*part*/, int /*level*/, int y, int /*z*/, void* row) override try {
    file_->setFrameBuffer(static_cast<Imf::Rgba*>(row) - m_spec.x, 1, 0);
    file_->readPixels(y);
    return true;
  } catch (const std::exception& error) {
    errorfmt("{}", error.what());
    return false;
  }

 private:
  std::unique_ptr<Imf::RgbaInputFile> file_;
};

Imath::Box2i window_of(const Vec2<int>& size) { return {{0, 0}, {size.x - 1, size.y - 1}}; }

}  // namespace

std::unique_ptr<OIIO::ImageInput> open_luminance_chroma(const std::filesystem::path& file) try {
  auto input = std::make_unique<Imf::RgbaInputFile>(file.c_str());
  if ((input->channels() & Imf::WRITE_C) == 0) return nullptr;
  return std::make_unique<LuminanceChromaInput>(std::move(input));
} catch (const std::exception&) {
  return nullptr;
}

std::shared_ptr<const Mipmap> cube_map_to_latitude_longitude(const Mipmap& cube) {
  const Imath::Box2i faces = window_of(cube.size());
  const int side = Imf::CubeMap::sizeOfFace(faces);
  const Vec2 size{4 * side, 2 * side};
  const auto sky = Mipmap::generate(size, false, [&](int x, int y) {
    const Imath::V2f pixel(static_cast<float>(x), static_cast<float>(y));
    Imf::CubeMapFace face{};
    Imath::V2f place;
    Imf::CubeMap::faceAndPixelPosition(Imf::LatLongMap::direction(window_of(size), pixel), faces, face,
                                       place);
    // Neighbouring faces both hold the texels along their edge, so no blend has to cross one.
    Rgba<float> blend{};
    for (const Imath::V2f& corner :
         {Imath::V2f(0, 0), Imath::V2f(1, 0), Imath::V2f(0, 1), Imath::V2f(1, 1)}) {
      const Imath::V2f whole = Imath::V2f(std::floor(place.x), std::floor(place.y)) + corner;
      const float weight = (1 - abs(whole.x - place.x)) * (1 - abs(whole.y - place.y));
      const Imath::V2i stored(Imf::CubeMap::pixelPosition(face, faces, whole));
      const Rgba<float> texel =
          cube.texel(std::clamp(stored.x, 0, faces.max.x), std::clamp(stored.y, 0, faces.max.y));
      for (std::size_t i = 0; i < blend.size(); ++i) blend[i] += weight * texel[i];
    }
    return blend;
  });
  sky->encoding = cube.encoding;
  return sky;
}

}  // namespace octaray
