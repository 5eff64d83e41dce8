#pragma once

#include <optional>
#include <vector>

#include "geometry/subject.h"
#include "glsl/routine.h"

namespace octaray::sdf {

/// How a shader's `mainImage` uses its distance function, as seen by running it for a few pixels.
struct OwnUse {
  /// Throws `SceneError`.
  OwnUse(const Scene& scene, const shape::Glsl& shape);

  /// With what has been found. Throws `SceneError`.
  [[nodiscard]] glsl::Routine compile(glsl::Entry::Kind kind, int lanes) const;

  /// The points that it passes lie on the rays of its camera.
  std::optional<Stance> camera;

 private:
  const Scene& scene_;
  const shape::Glsl& shape_;
  std::optional<std::vector<std::uint32_t>> settings_;
  std::uint32_t part_ = 0;  ///< Which of the function's results is the distance.
};

}  // namespace octaray::sdf
