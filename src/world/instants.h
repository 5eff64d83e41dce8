#pragma once

#include <memory>
#include <vector>

#include "world/prepared_scene.h"

namespace octaray {

/// A frame's scene at another time, with the same surfaces.
struct Instant {
  Instant(Scene moved, const PreparedScene& frame, bool is_in_shutter)
      : scene(std::move(moved)), prepared(scene, frame, is_in_shutter) {}

  Scene scene;
  PreparedScene prepared;
};

/// Those that the samples are dealt out to, in order. None if the frame's own scene serves them all.
std::vector<std::unique_ptr<Instant>> instants_of_shutter(PreparedScene& frame);

/// The next frame and the one before.
std::vector<std::unique_ptr<Instant>> neighbouring_frames(const PreparedScene& frame);

/// Of all that a frame takes from other times.
std::uint64_t digest_of_motion(PreparedScene& frame);

}  // namespace octaray
