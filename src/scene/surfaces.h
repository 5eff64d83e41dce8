#pragma once

#include <cstdint>
#include <map>
#include <string_view>
#include <tuple>
#include <vector>

#include "octaray/objects.h"

namespace octaray {

/// What a hit is a hit of. The names point into the scene.
struct Surface {
  std::uint32_t object;
  std::string_view material;
  std::string_view node;   ///< The nearest named shape above the hit, inside a distance field.
  bool is_tinted = false;  ///< By a GLSL function.

  [[nodiscard]] auto key() const { return std::tie(object, material, node, is_tinted); }
  bool operator<(const Surface& other) const { return key() < other.key(); }
};

/// Numbers the surfaces of a scene. Surface `i` is object `i` itself; those inside fields follow.
class SurfaceTable {
 public:
  explicit SurfaceTable(const std::vector<Object>& objects) {
    for (const Object& object : objects) {
      surfaces_.push_back({static_cast<std::uint32_t>(surfaces_.size()), object.material, {}});
    }
  }

  /// The surface `above`, with the material and the name replaced by those that are not empty.
  std::uint32_t refine(std::uint32_t above, std::string_view material, std::string_view node,
                       bool is_tinted = false) {
    const Surface parent = surfaces_[above];
    const Surface surface{parent.object, material.empty() ? parent.material : material,
                          node.empty() ? parent.node : node, is_tinted};
    if (surface.key() == parent.key()) return above;
    const auto [entry, is_new] = refined_.try_emplace(surface, static_cast<std::uint32_t>(surfaces_.size()));
    if (is_new) surfaces_.push_back(surface);
    return entry->second;
  }

  [[nodiscard]] const std::vector<Surface>& all() const { return surfaces_; }

 private:
  std::vector<Surface> surfaces_;
  std::map<Surface, std::uint32_t> refined_;
};

}  // namespace octaray
