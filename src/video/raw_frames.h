#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "video/clip_settings.h"
#include "video/ffmpeg.h"

/// Frames go to ffmpeg as bare pixels, a row at a time, so it never sees a name that a user chose.
namespace octaray {

/// The arguments that tell ffmpeg what it will be sent.
std::vector<std::string> raw_input_arguments(const ClipSettings& clip);

/// Throws `Error` if the image cannot be read, or is not a frame of such a clip.
void send_frame(const std::filesystem::path& image, const ClipSettings& clip, Ffmpeg& ffmpeg);

void send_blank_frame(const ClipSettings& clip, Ffmpeg& ffmpeg);

}  // namespace octaray
