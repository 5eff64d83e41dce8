#pragma once

#include "octaray/glsl.h"
#include "scene/assets.h"

namespace octaray {

/// If a source's file is Shadertoy's JSON, fills in the code, the channels and the buffers that the scene has
/// left out. Throws `Error`.
void open_toy(GlslSource& source, Assets& assets);

}  // namespace octaray
