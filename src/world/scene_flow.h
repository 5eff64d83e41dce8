#pragma once

#include <map>
#include <span>

#include "geometry/sdf/field_flow.h"
#include "world/prepared_scene.h"

namespace octaray {

/// Where the points of a scene's surfaces are at another time.
class SceneFlow {
 public:
  /// Both have the same surfaces. Points are relative to `origin`.
  SceneFlow(PreparedScene& now, PreparedScene& then, const Vector& origin);

  /// `parts` tells each point's particle or copy.
  void advance(std::uint32_t surface, std::span<const std::uint32_t> parts,
               std::span<Vec3<float>> points) const;

 private:
  const std::vector<Surface>& surfaces_;
  double frames_;
  std::vector<Affine<float>> of_objects_;
  std::map<const sdf::CompiledField*, sdf::FieldFlow> of_fields_;  ///< Those that deform.
};

}  // namespace octaray
