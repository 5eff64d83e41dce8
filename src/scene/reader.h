#pragma once

#include <filesystem>
#include <map>
#include <set>

#include "scene/document.h"

namespace octaray {

/// The files that a scene names. Each is held once, and for as long as frames go on naming it.
struct Assets {
  std::filesystem::path folder;
  std::set<std::filesystem::path> named{};
  std::map<std::filesystem::path, std::shared_ptr<const Bitmap>> bitmaps{};
  std::map<std::filesystem::path, std::shared_ptr<const object::Particles>> clouds{};
  std::map<std::filesystem::path, std::shared_ptr<const SourceText>> sources{};
};

/// Fills a scene from its keys and loads the files that it names. It checks spelling and types, and leaves
/// the values to `find_fault`.
Scene read_scene(const YamlNode& root, Assets& assets);

}  // namespace octaray
