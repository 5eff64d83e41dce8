#pragma once

#include <cstdint>
#include <string>

#include "octaray/scene.h"

namespace octaray {

/// A scene of these settings alone, which `parse_scene` reads back exactly.
std::string to_scene_text(const ImageSettings& image);

/// Changes with any value of the scene and with the contents of its files, but not with where they are.
std::uint64_t fingerprint(const Scene& scene);

}  // namespace octaray
