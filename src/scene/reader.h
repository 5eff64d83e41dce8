#pragma once

#include "scene/assets.h"
#include "scene/document.h"

namespace octaray {

/// Fills a scene from its keys and loads the files that it uses. It checks spelling and types, and leaves the
/// values to `find_fault`.
Scene read_scene(const YamlNode& root, Assets& assets);

}  // namespace octaray
