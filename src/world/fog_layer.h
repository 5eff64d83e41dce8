#pragma once

#include <optional>

#include "world/prepared_scene.h"

namespace octaray {

/// The scene's fog with its `height` stated, if it has any density.
std::optional<Fog> fog_layer(const PreparedScene& prepared);

}  // namespace octaray
