#pragma once

#include "geometry/march_limits.h"
#include "math/bounds.h"
#include "octaray/scene.h"

namespace octaray {

/// The camera with every default filled in. It stands at the origin of the space that rays are traced in.
struct Viewpoint {
  /// A camera with no position frames `subject_bounds`.
  Viewpoint(const Scene& scene, const Bounds<double>& subject_bounds);

  [[nodiscard]] MarchLimits march_limits(const Scene& scene) const;

  Projection projection;
  Vec2<int> size;
  Vector position{};
  Vector subject{};
  Vector right{}, up{}, forward{};
  /// The height of a pixel: at unit distance, or in an orthographic view at any, or as an angle.
  double pixel_size = 0;
  double lens_radius;
  double focus_distance = 0;
};

}  // namespace octaray
