#pragma once

#include <vector>

#include "quadric/quadric_set.h"
#include "render/cryptomatte.h"
#include "render/pass_plan.h"
#include "render/view.h"
#include "sdf/program.h"
#include "shading/light_table.h"
#include "shading/material_table.h"

namespace octaray {

/// A valid scene, compiled as far as it can be without the kernels. It points into the scene.
class Stage {
 public:
  /// `width` is the kernels' number of lanes.
  Stage(const Scene& source, int width);

  const Scene& scene;
  Viewpoint view;
  sdf::MarchLimits march;
  SurfaceTable surfaces;
  std::vector<sdf::FieldCode> fields;
  std::optional<glsl::Routine> shader;
  MaterialTable materials;
  LightTable lights;
  PassPlan passes;
  std::vector<MatteIds> matte_ids;  ///< For each surface, if there is a Cryptomatte.
  std::vector<std::pair<Layer, quadric::QuadricSet>> quadrics;
  bool has_paint = false;  ///< Whether any field blends materials, or has a node with paint.
};

std::vector<sdf::FieldCode> compile_fields(const Scene& scene, const Viewpoint& view, SurfaceTable& surfaces,
                                           int lanes = fewest_lanes);
std::optional<glsl::Routine> compile_shader(const Scene& scene, int lanes = fewest_lanes);

}  // namespace octaray
