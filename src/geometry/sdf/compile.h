#pragma once

#include <map>
#include <optional>
#include <string>

#include "geometry/anchor.h"
#include "geometry/plan.h"
#include "geometry/sdf/extent.h"
#include "geometry/sdf/field_kernels.h"
#include "geometry/sdf/field_surfaces.h"
#include "geometry/sdf/freeform/freeform_shapes.h"
#include "geometry/sdf/glsl/glsl_shape.h"
#include "geometry/sdf/substances.h"
#include "octaray/scene.h"

namespace octaray {

namespace limits {
/// Both count after `use`, `repeat` and `polar_repeat` are expanded.
inline constexpr std::size_t field_instructions = 2'000'000;
inline constexpr int shape_nesting = 600;
}  // namespace limits

namespace sdf {

/// The field of one object, or of one substance in it, in the scene's own coordinates. No camera has a say in
/// it. Its nodes lack all that depends on the anchor, which `UnitedField` works out from the exact values
/// here.
struct CompiledField : FieldCode {
  std::vector<DoubleNode> exact{};  ///< For each node.
  /// Where the first of its shapes that has detail at any scale was written, if there is one.
  std::optional<Location> zoomable{};
  std::map<std::uint32_t, Recenter<Kernel>> recenters{};
  FieldSurfaces surfaces{};
  Transform texture_frame{};  ///< To the scene, from the space of its `TexturePoint`s.
  Spread spread{};
  double volume = 0;
  Subject subject{};  ///< Of GLSL that cannot be framed by its bounds.
  Remarks remarks{};
  std::vector<std::shared_ptr<const void>> cached{};  ///< Held so that the cache keeps them.
  Fill fill = Fill::opaque;
  /// If it is not opaque: for each surface, the one whose material is behind it.
  std::vector<std::uint32_t> fillings{};
};

/// What the fields of one scene share while they are compiled.
struct Compilation {
  const PlanContext& context;
  /// For meshing: the least thickness of a fractal's skin, which then has an inside whatever its material.
  double least_skin = 0;
  bool needs_all_values = false;  ///< And not only those near the surface.
  const Scene& scene = context.scene;
  FreeformShapes freeform{context};
  std::map<const shape::Glsl*, GlslShape> glsl{};
  std::map<std::tuple<const Shape*, double, double>, std::shared_ptr<const DistanceGrid>> grids{};
  std::map<const Shape*, Shape> scaled_repeats{};
  Substances substances{scene};
  std::size_t instructions = 0;
  bool has_glass = false;  ///< Whether the object at hand is known to, from a first compilation.

  /// Adds a field's instructions, and throws `SceneError` if they are too many.
  void count(const CompiledField& field, const Location& location);
};

/// For an `sdf` object: all of it, or one `part`. Throws `SceneError`.
CompiledField compile(const PlacedObject& placed, Compilation& compilation,
                      const Substances::Part* part = nullptr);

}  // namespace sdf
}  // namespace octaray
