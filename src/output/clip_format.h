#pragma once

#include <filesystem>
#include <optional>

#include "octaray/image.h"

/// The kinds of clip, and the PNG files that their frames wait in. A frame is known by its path alone, so any
/// render or merge can make one.
namespace octaray {

enum class ClipFormat { mp4, mov, webm, gif };
/// These are the extensions, and ffmpeg's names too.
constexpr auto names_of(ClipFormat /*unused*/) { return std::array{"mp4", "mov", "webm", "gif"}; }

std::optional<ClipFormat> clip_format_of(const std::filesystem::path& file);

std::filesystem::path frames_folder_of(const std::filesystem::path& clip);

/// Of the clip in whose folder of frames this image lies, if any.
std::optional<ClipFormat> clip_format_around(const std::filesystem::path& image);

/// Red, green and blue, and perhaps a straight alpha.
struct PixelLayout {
  bool has_alpha = false;
  bool is_deep = false;  ///< 16 bits for each channel, not 8.
  bool operator==(const PixelLayout&) const = default;

  [[nodiscard]] int channels() const { return has_alpha ? 4 : 3; }
};

PixelLayout frame_layout(ClipFormat format, const ImageSettings& image);

}  // namespace octaray
