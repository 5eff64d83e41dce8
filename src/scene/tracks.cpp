#include "scene/tracks.h"

#include <fmt/format.h>

#include "camera/camera_track.h"
#include "camera/pose.h"
#include "octaray/error.h"

namespace octaray {

void adopt_track(bool has_type, Scene& scene) {
  Camera& camera = scene.camera;
  const CameraTrack& track = *camera.track;
  if (pose_of(scene)->height && !has_type) camera.type = Projection::orthographic;
  if (track.is_in_seconds) return;
  if (camera.fps) throw Error("a .chan file counts in frames, so it takes no 'fps'");
  const std::vector<double>& frames = track.nodes.front().translation.times;
  const double frame = scene.image.frame - camera.frame_offset;
  if (track.is_animated() && (frame < frames.front() || frame > frames.back()))
    scene.notices.push_back(
        fmt::format("{}: it has frames {} to {}, so the camera stands still at {}; see 'frame_offset'",
                    camera.file.string(), frames.front(), frames.back(), frame));
}

}  // namespace octaray
