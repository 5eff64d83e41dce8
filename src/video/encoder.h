#pragma once

#include <functional>
#include <string>

#include "video/clip_settings.h"
#include "video/ffmpeg.h"

namespace octaray {

/// For people to read.
std::string codec_name(const ClipSettings& clip);

/// Sends every frame. It is told which run of ffmpeg this is, from 0, and how many there are.
using FrameSender = std::function<void(Ffmpeg&, int run, int runs)>;

/// Writes a clip into `file`, with a comment that is stored as plain text.
void encode_clip(const ClipSettings& clip, const std::string& comment, const FrameSender& send_frames,
                 SafeFile& file, const RenderOptions& options);

}  // namespace octaray
