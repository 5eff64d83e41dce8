#pragma once

#include <optional>
#include <span>

#include "geometry/subject.h"

namespace octaray::sdf {

struct PixelRay {
  Vec2<double> offset;  ///< From the middle of the picture, right and up, in half heights.
  Vector first;         ///< Two points on the ray.
  Vector second;
};

/// The pinhole whose rays are most like these. Its `distance` is that to the first points.
std::optional<Stance> fit_camera(std::span<const PixelRay> rays);

}  // namespace octaray::sdf
