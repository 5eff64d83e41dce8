#pragma once

#include <filesystem>

#include "scene/document.h"

namespace octaray {

/// Fills a scene from its keys and loads the files that it names, relative to `folder`. It checks
/// spelling and types, and leaves the values to `find_fault`.
Scene read_scene(const YamlNode& root, const std::filesystem::path& folder);

}  // namespace octaray
