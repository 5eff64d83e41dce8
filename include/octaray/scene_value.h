#pragma once

#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "octaray/objects.h"

namespace octaray {

/// What an image, a file of points or a file of meshes would hold.
using FileData = std::variant<std::shared_ptr<const Bitmap>, std::shared_ptr<const object::Particles>,
                              std::shared_ptr<const Model>>;

/// A piece of a scene file as a program gives it, with the file's keys. Data may stand in place of the name
/// of a file.
struct SceneValue {
  struct Entry;
  using List = std::vector<SceneValue>;
  using Map = std::vector<Entry>;

  std::variant<std::monostate, bool, double, std::string, List, Map, FileData> held;
};

struct SceneValue::Entry {
  std::string key;
  SceneValue value;
};

}  // namespace octaray
