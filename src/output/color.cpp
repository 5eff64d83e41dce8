#include "output/color.h"

#include <OpenColorIO/OpenColorIO.h>
#include <fmt/format.h>
#include <unistd.h>

#include <bit>
#include <chrono>
#include <cstdlib>
#include <mutex>

#include "import/input_file.h"
#include "math/digest.h"
#include "math/srgb.h"
#include "octaray/error.h"
#include "text/suggest.h"

namespace octaray {
namespace {

namespace ocio = OCIO_NAMESPACE;

constexpr int first_version_with_configs = 0x02020000;

/// The sRGB curve as short straight pieces, found from a float's leading bits. It is within a tenth of a
/// 16-bit level.
class SrgbCurve {
 public:
  SrgbCurve() {
    for (std::uint32_t knot = 0; knot < knots_.size(); ++knot) {
      knots_[knot] =
          static_cast<float>(linear_to_srgb(std::bit_cast<float>(first_bits + (knot << low_bits))));
    }
  }

  float operator()(float linear) const {
    if (!(linear > std::bit_cast<float>(first_bits))) return 12.92F * linear;
    const std::uint32_t bits = std::bit_cast<std::uint32_t>(min(linear, 1.0F)) - first_bits;
    const float along = static_cast<float>(bits & ((1U << low_bits) - 1)) / (1U << low_bits);
    return mix(knots_[bits >> low_bits], knots_[(bits >> low_bits) + 1], along);
  }

 private:
  static constexpr int octaves = 9;
  static constexpr int low_bits = 15;
  static constexpr std::uint32_t first_bits = std::bit_cast<std::uint32_t>(1.0F / (1 << octaves));
  std::array<float, (octaves << (23 - low_bits)) + 2> knots_{};
};

void append(ocio::GroupTransform& chain, const char* builtin,
            ocio::TransformDirection direction = ocio::TRANSFORM_DIR_FORWARD) {
  const auto step = ocio::BuiltinTransform::Create();
  step->setStyle(builtin);
  step->setDirection(direction);
  chain.appendTransform(step);
}

ocio::GroupTransformRcPtr chain_to(Primaries primaries) {
  auto chain = ocio::GroupTransform::Create();
  if (primaries == Primaries::acescg)
    append(*chain, "UTILITY - ACES-AP1_to_LINEAR-REC709_BFD", ocio::TRANSFORM_DIR_INVERSE);
  return chain;
}

auto applying(const ocio::Processor& processor) {
  return [cpu = processor.getDefaultCPUProcessor()](std::span<Vec3<float>> colors) {
    ocio::PackedImageDesc row(colors.data(), static_cast<long>(colors.size()), 1, 3);
    cpu->apply(row);
  };
}

ViewTransform aces_view() {
  const auto chain = chain_to(Primaries::acescg);
  append(*chain, "ACEScg_to_ACES2065-1");
  append(*chain, "ACES-OUTPUT - ACES2065-1_to_CIE-XYZ-D65 - SDR-VIDEO_1.0");
  append(*chain, "DISPLAY - CIE-XYZ-D65_to_sRGB");
  return {applying(*ocio::Config::CreateRaw()->getProcessor(chain)), ColorEncoding::srgb()};
}

/// `name` if it is one of the `count` that `name_at` gives, or the first of those if it is empty.
std::string one_of(const std::string& name, const char* kind, int count, auto name_at) {
  std::vector<std::string_view> known;
  known.reserve(static_cast<std::size_t>(count));
  for (int i = 0; i < count; ++i) known.emplace_back(name_at(i));
  if (name.empty() && count > 0) return std::string(known.front());
  if (std::ranges::find(known, name) == known.end()) throw Error("image.ocio: " + unknown(kind, name, known));
  return name;
}

/// The config's colour space that the picture is handed over in, and its primaries.
std::pair<std::string, Primaries> source_space(const ocio::Config& config, const ImageSettings& image) {
  if (!image.ocio->source.empty()) return {image.ocio->source, image.color_space};
  for (const char* name :
       {"Linear Rec.709 (sRGB)", "Linear Rec.709", "lin_rec709", "lin_srgb", "Utility - Linear - sRGB"}) {
    if (config.getColorSpace(name)) return {name, Primaries::rec709};
  }
  for (const char* name : {"ACEScg", "ACES - ACEScg"}) {
    if (config.getColorSpace(name)) return {name, Primaries::acescg};
  }
  return {ocio::ROLE_SCENE_LINEAR, image.color_space};
}

/// Nothing unless the conversion to linear Rec.709 is only a usual curve and a matrix that keeps white. What
/// else it does, such as undoing a tone curve, a viewer must not.
std::optional<ColorEncoding> if_plain(const ocio::Processor& to_light, const Transform& to_rec709) {
  const auto decode = [&, cpu = to_light.getDefaultCPUProcessor()](const Vector& stored) {
    Vec3<float> color = cast<float>(stored);
    cpu->applyRGB(&color.x);
    return to_rec709.vector(cast<double>(color));
  };
  const ColorEncoding found = ColorEncoding::measured(decode);
  const Vector white = found.to_rec709.value_or(Transform{}).vector(splat(1.0));
  if (!(length(white - splat(1.0)) < 0.01)) return std::nullopt;
  const auto power = [gamma = -std::log2(found.decode(0.5))](double stored) {
    return std::pow(stored, gamma);
  };
  if (found.follows(std::identity())) return ColorEncoding{{}, found.to_rec709};
  if (found.follows(srgb_to_linear)) return ColorEncoding{srgb_to_linear, found.to_rec709};
  return found.follows(power) ? std::optional(ColorEncoding{power, found.to_rec709}) : std::nullopt;
}

/// A display's own colour space is defined from CIE XYZ. Without one, only the whole view can be run
/// backwards.
std::optional<ColorEncoding> shown_encoding(const ocio::Config& config, const std::string& display,
                                            const std::string& view,
                                            const ocio::ConstTransformRcPtr& chain) try {
  const std::string name = config.getDisplayViewColorSpaceName(display.c_str(), view.c_str());
  const auto space =
      config.getColorSpace(name == ocio::OCIO_VIEW_USE_DISPLAY_NAME ? display.c_str() : name.c_str());
  if (!space || space->isData() || space->getReferenceSpaceType() != ocio::REFERENCE_SPACE_DISPLAY)
    return if_plain(*config.getProcessor(chain, ocio::TRANSFORM_DIR_INVERSE), {});
  const auto to_xyz = space->getTransform(ocio::COLORSPACE_DIR_TO_REFERENCE);
  const auto from_xyz = space->getTransform(ocio::COLORSPACE_DIR_FROM_REFERENCE);
  return if_plain(
      *(to_xyz ? config.getProcessor(to_xyz) : config.getProcessor(from_xyz, ocio::TRANSFORM_DIR_INVERSE)),
      inverse(rgb_to_xyz(rec709_primaries)));
} catch (const ocio::Exception&) {
  return std::nullopt;
}

ViewTransform configured_view(const ImageSettings& image) {
  const OcioView& wanted = *image.ocio;
  const char* variable = ocio::GetEnvVariable(ocio::OCIO_CONFIG_ENVVAR);
  const std::string file = wanted.config.empty() ? variable : wanted.config.string();
  if (file.empty()) throw Error("image.ocio needs a 'config', or the variable OCIO");
  if (is_builtin_config(file) && ocio::GetVersionHex() < first_version_with_configs) {
    throw Error(
        fmt::format("image.ocio: '{}' needs OpenColorIO 2.2, and this build has {}: name a config file, or "
                    "use 'view: aces'",
                    file, ocio::GetVersion()));
  }
  // It would otherwise hold on to a table that has since been saved again.
  ocio::ClearAllCaches();
  const auto config = ocio::Config::CreateFromFile(file.c_str());
  const std::string display = one_of(wanted.display, "display", config->getNumDisplays(),
                                     [&](int i) { return config->getDisplay(i); });
  const std::string view = one_of(wanted.view, "view", config->getNumViews(display.c_str()),
                                  [&](int i) { return config->getView(display.c_str(), i); });
  const auto [source, primaries] = source_space(*config, image);
  const auto to_display = ocio::DisplayViewTransform::Create();
  to_display->setSrc(source.c_str());
  to_display->setDisplay(display.c_str());
  to_display->setView(view.c_str());
  const auto chain = chain_to(primaries);
  chain->appendTransform(to_display);
  const auto processor = config->getProcessor(chain);
  ViewTransform shown{
      applying(*processor), shown_encoding(*config, display, view, chain), processor->getCacheID(), {file}};
  const auto tables = processor->getProcessorMetadata();
  for (int i = 0; i < tables->getNumFiles(); ++i)
    shown.files.emplace_back(config->getCurrentContext()->resolveFileLocation(tables->getFile(i)));
  return shown;
}

/// Of all that picks a view, and of the files that it is read from. A config may use any variable.
std::uint64_t view_digest(const ImageSettings& image, const std::vector<std::filesystem::path>& files) {
  const auto& [config, display, view, source] = *image.ocio;
  Digest all;
  all.add(digest(config.native()), digest(display), digest(view), digest(source), image.color_space);
  for (char* const* variable = environ; *variable != nullptr; ++variable)
    all.add(digest(std::string_view(*variable)));
  for (const auto& file : files) {
    std::ifstream contents(file, std::ios::binary);
    all.add(digest_of(contents));
  }
  return all.value();
}

/// A large table takes seconds to parse, so the last view is kept for the frames that follow.
ViewTransform kept_configured_view(const ImageSettings& image) {
  static std::mutex mutex;
  static ViewTransform kept;
  static std::optional<std::uint64_t> kept_digest;
  const std::scoped_lock lock(mutex);
  if (kept_digest == view_digest(image, kept.files)) return kept;
  const auto start = std::chrono::file_clock::now();
  kept = configured_view(image);
  kept_digest = view_digest(image, kept.files);
  for (const auto& file : kept.files) {
    // One that was saved meanwhile may not be what was parsed.
    std::error_code no_file;
    const auto saved = std::filesystem::last_write_time(file, no_file);
    if (saved >= start && saved <= std::chrono::file_clock::now()) kept_digest.reset();
  }
  return kept;
}

}  // namespace

Chromaticities chromaticities(Primaries primaries) {
  return primaries == Primaries::rec709 ? rec709_primaries : acescg_primaries;
}

ViewTransform view_transform(const ImageSettings& image) {
  try {
    if (image.ocio) return kept_configured_view(image);
  } catch (const ocio::Exception& error) {
    throw Error(std::string("image.ocio: ") + error.what());
  }
  if (image.view == View::aces) return aces_view();
  if (image.view == View::raw) return {[](std::span<Vec3<float>> /*colors*/) {}, ColorEncoding{}};
  const auto encode = [curve = SrgbCurve()](std::span<Vec3<float>> colors) {
    for (Vec3<float>& color : colors) color = each(color, std::cref(curve));
  };
  return {encode, ColorEncoding::srgb()};
}

}  // namespace octaray
