#pragma once

#include "octaray/scene.h"

namespace octaray {

/// What a scene takes over from its camera's file: an orthographic projection, unless it has a type
/// already, and a notice if the file lacks this frame. Throws `Error` if the file gives no camera at this
/// frame.
void adopt_track(bool has_type, Scene& scene);

}  // namespace octaray
