#pragma once

#include <span>

#include "octaray/scene.h"
#include "scene/surfaces.h"
#include "sdf/program.h"

namespace octaray {

namespace limits {
/// Both count after `use`, `repeat` and `polar_repeat` are expanded.
inline constexpr std::size_t field_instructions = 2'000'000;
inline constexpr int shape_nesting = 600;
}  // namespace limits

namespace sdf {

/// One field for each `sdf` object, in order. `origin` is the point of the scene that becomes (0, 0, 0), and
/// `reach` the largest tolerance that marching will use. GLSL is compiled for packets of `lanes`. Throws
/// `SceneError`.
std::vector<FieldCode> compile_fields(const Scene& scene, const Vector& origin, double reach,
                                      SurfaceTable& surfaces, int lanes = fewest_lanes);

/// The union of several fields, which is traced as fast as one.
FieldCode unite(std::vector<FieldCode> fields);

}  // namespace sdf
}  // namespace octaray
