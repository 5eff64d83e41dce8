#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "octaray/render.h"

/// Runs of frames, as numbered images and as clips. Clips need the `ffmpeg` program on the PATH.
namespace octaray {

/// Whether the name ends in .mp4, .mov, .webm or .gif.
bool is_clip_file(const std::filesystem::path& file);

struct ClipStats {
  Vec2<int> size{};
  std::size_t frames = 0;
  double fps = 0;  ///< Of those frames, so less than `image.fps` if they have a step.
  std::string codec{};
  double encode_seconds = 0;
  bool skipped = false;
};

/// `skip_if_complete` is always on, and `on_progress` starts again for each frame and each clip.
struct SequenceOptions : FileOptions {
  /// Called after each frame, with the files that hold it.
  std::function<void(const Scene&, const std::vector<std::filesystem::path>&, const RenderStats&)> on_frame{};
  std::function<void(const std::filesystem::path&, const ClipStats&)> on_clip{};
};

/// Gives the scene at a frame, as `SceneFile::at_frame` does. It may be asked for a frame more than once.
using Animation = std::function<Scene(int frame)>;

/// Throws `Error` unless these frames can go to these files, whatever the scene.
void check_sequence(const std::vector<int>& frames, const std::vector<std::filesystem::path>& files,
                    const FileOptions& options = {});

/// Renders each frame once for all the files, which are clips, or images with #### in their names. What is
/// complete already is skipped, and what has not changed since the frame before is not built again. A clip's
/// frames wait in the folder CLIP.frames until it is whole, so that the same call can go on from there.
void render_sequence(const Animation& animation, const std::vector<int>& frames,
                     const std::vector<std::filesystem::path>& files, const SequenceOptions& options = {});

}  // namespace octaray
