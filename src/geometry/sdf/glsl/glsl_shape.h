#pragma once

#include <memory>
#include <optional>
#include <string>

#include "geometry/sdf/glsl_field.h"
#include "geometry/subject.h"

namespace octaray::sdf {

/// A shape's functions, and what its author stated or sampling found. All is in its own space.
struct GlslShape {
  /// `lanes` is the width of the kernels. Throws `SceneError`.
  GlslShape(const Scene& scene, const shape::Glsl& shape, const Location& location, int lanes);

  std::shared_ptr<const GlslField::Functions> functions;
  Bounds<double> bounds;
  double lipschitz = 1;
  Subject subject;  ///< If its bounds would not do for a default camera.
  float light_reach = unlimited;
  float plateau = vast;
  /// If it has no surface, the least value that it was seen to have.
  std::optional<float> least_value;
  bool is_animated = false;
  std::string findings;  ///< For the user.
};

}  // namespace octaray::sdf
