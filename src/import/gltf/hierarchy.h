#pragma once

#include <map>
#include <span>
#include <vector>

#include "import/gltf/document.h"
#include "math/affine.h"
#include "math/quaternion.h"

namespace octaray::gltf {

Transform from_matrix(std::span<const double, 16> columns);
Quaternion rotation_of(const Json& node);

/// Which node holds which, and where each stands when nothing is animated.
class Hierarchy {
 public:
  explicit Hierarchy(const Document& document);

  /// Each comes once, and after its parent.
  [[nodiscard]] const std::vector<const Json*>& scene_nodes() const { return scene_nodes_; }
  /// These take any node, since a joint may be outside the scene. One at the top has a null parent.
  [[nodiscard]] const Json* parent_of(const Json& node) const;
  [[nodiscard]] const Transform& to_model(const Json& node) const { return to_model_.at(&node); }

 private:
  std::map<const Json*, const Json*> parents_;
  std::map<const Json*, Transform> to_model_;
  std::vector<const Json*> scene_nodes_;
};

}  // namespace octaray::gltf
