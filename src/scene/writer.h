#pragma once

#include <cstdint>
#include <string>

#include "octaray/scene.h"

namespace octaray {

/// A scene of these settings alone, which `parse_scene` reads back exactly.
std::string to_scene_text(const ImageSettings& image);

}  // namespace octaray
