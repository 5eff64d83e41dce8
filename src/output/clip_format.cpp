#include "output/clip_format.h"

#include "text/plain_text.h"

namespace octaray {
namespace {

constexpr const char* frames_folder_extension = ".frames";

}  // namespace

std::optional<ClipFormat> clip_format_of(const std::filesystem::path& file) {
  const std::string extension = lower_case(file.extension().string());
  for (int format = 0; const char* name : names_of(ClipFormat{})) {
    if (extension == std::string(".") + name) return static_cast<ClipFormat>(format);
    ++format;
  }
  return std::nullopt;
}

std::filesystem::path frames_folder_of(const std::filesystem::path& clip) {
  return clip.string() + frames_folder_extension;
}

std::optional<ClipFormat> clip_format_around(const std::filesystem::path& image) {
  const std::filesystem::path folder = image.parent_path();
  if (image.extension() != ".png" || folder.extension() != frames_folder_extension) return std::nullopt;
  return clip_format_of(folder.stem());
}

PixelLayout frame_layout(ClipFormat format, const ImageSettings& image) {
  return {.has_alpha = image.transparent && format != ClipFormat::mp4, .is_deep = format == ClipFormat::mov};
}

}  // namespace octaray
