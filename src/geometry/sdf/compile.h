#pragma once

#include <map>
#include <optional>
#include <string>

#include "geometry/anchor.h"
#include "geometry/placed_object.h"
#include "geometry/sdf/program.h"
#include "octaray/scene.h"

namespace octaray {

namespace limits {
/// Both count after `use`, `repeat` and `polar_repeat` are expanded.
inline constexpr std::size_t field_instructions = 2'000'000;
inline constexpr int shape_nesting = 600;
}  // namespace limits

namespace sdf {

struct FieldSurface {
  std::string material;
  std::string name;        ///< Of the nearest named shape above it, if there is one.
  bool is_tinted = false;  ///< By a GLSL function.
  Bounds<double> bounds{};
};

/// The field of one object, in the scene's own coordinates. No camera has a say in it.
struct CompiledField : FieldCode {
  /// For each node that reads a position in the scene, where its own origin is. Its offset is left for
  /// `UnitedField` to work out from this.
  std::vector<std::optional<Vector>> origins{};
  std::vector<FieldSurface> surfaces{};
  Transform to_scene{};
  Spread spread{};
};

/// What the fields of one scene share while they are compiled.
struct Compilation {
  const Scene& scene;
  int lanes;  ///< That GLSL is compiled for.
  std::map<const shape::Glsl*, GlslShape> glsl{};
  std::size_t instructions = 0;

  /// Adds a field's instructions, and throws `SceneError` if they are too many.
  void count(const CompiledField& field, const Location& location);
};

/// For an `sdf` object. Throws `SceneError`.
CompiledField compile(const PlacedObject& placed, Compilation& compilation);

}  // namespace sdf
}  // namespace octaray
