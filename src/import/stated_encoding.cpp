#include "import/stated_encoding.h"

#include <cstring>

#include "image/icc_profile.h"
#include "import/input_file.h"
#include "text/plain_text.h"

namespace octaray {
namespace {

std::uint32_t read_big_endian(std::istream& stream) {
  std::uint32_t number = 0;
  for (int byte = 0; byte < 4; ++byte) number = number << 8 | static_cast<std::uint8_t>(stream.get());
  return number;
}

std::string read_letters(std::istream& stream, std::size_t count) {
  std::string letters(count, '\0');
  stream.read(letters.data(), static_cast<std::streamsize>(count));
  return letters;
}

/// OpenImageIO does not report a PNG's cHRM chunk.
std::optional<Chromaticities> png_chromaticities(const std::filesystem::path& file) {
  std::ifstream stream = open_input(file);
  if (read_letters(stream, 8) != "\x89PNG\r\n\x1a\n") return std::nullopt;
  while (stream) {
    const std::uint32_t size = read_big_endian(stream);
    const std::string type = read_letters(stream, 4);
    if (type == "IDAT" || type == "sRGB") break;
    if (type == "cHRM") {
      Chromaticities primaries{};
      // White comes first there.
      for (const std::size_t place : {6, 7, 0, 1, 2, 3, 4, 5})
        primaries[place] = static_cast<float>(read_big_endian(stream)) / 100'000;
      return primaries;
    }
    stream.ignore(std::streamsize{size} + 4);
  }
  return std::nullopt;
}

std::optional<Chromaticities> stated_primaries(const OIIO::ImageSpec& spec,
                                               const std::filesystem::path& file) {
  Chromaticities primaries{};
  const OIIO::TypeDesc type(OIIO::TypeDesc::FLOAT, primaries.size());
  return spec.getattribute("chromaticities", type, primaries.data()) ? primaries : png_chromaticities(file);
}

ColorEncoding stated_curve(const OIIO::ImageSpec& spec) {
  if (const float gamma = spec.get_float_attribute("oiio:Gamma"); gamma > 0)
    return ColorEncoding::gamma(gamma);
  const bool is_linear = lower_case(spec.get_string_attribute("oiio:ColorSpace")).contains("lin");
  return is_linear || spec.format.is_floating_point() ? ColorEncoding{} : ColorEncoding::srgb();
}

}  // namespace

ColorEncoding stated_encoding(const OIIO::ImageSpec& spec, const std::filesystem::path& file) {
  if (const OIIO::ParamValue* profile = spec.find_attribute("ICCProfile")) {
    const auto* bytes = static_cast<const std::uint8_t*>(profile->data());
    if (auto encoding = read_icc_profile({bytes, profile->type().size()})) {
      // Editors leave the profile of the working space on an image that they have made linear floats of.
      if (spec.format.is_floating_point()) encoding->to_linear = nullptr;
      return *encoding;
    }
  }
  const std::optional<Chromaticities> primaries = stated_primaries(spec, file);
  return stated_curve(spec).with_primaries(primaries ? rgb_to_rec709(*primaries) : Transform{});
}

}  // namespace octaray
