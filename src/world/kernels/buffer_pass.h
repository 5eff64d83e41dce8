#pragma once

#include <atomic>

#include "glsl/routine.h"
#include "image/texels.h"

namespace octaray {

/// Runs a routine for a buffer or a cube on each texel, in parallel. One that is discarded stays as it was.
/// Throws as `Routine::run` does.
void draw_buffer(const glsl::Routine& routine, Texels& target, const std::atomic<bool>* cancel);

}  // namespace octaray
