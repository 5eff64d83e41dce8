#pragma once

#include "math/vector.h"

namespace octaray::sdf {

/// A length that grows with the distance from the camera.
struct Growing {
  float base = 0;
  float rate = 0;

  template <class F>
  [[nodiscard]] F at(const F& distance) const {
    return distance * rate + base;
  }
};

/// The tolerance belongs to the place and not to the ray, so that every ray sees the same surface and
/// shadows meet their casters.
struct MarchLimits {
  Growing tolerance;
  /// Rays stop within this depth below the tolerance. A coarse `epsilon` would otherwise show how each
  /// ray happened to approach.
  Growing landing_band;
  float max_distance;
  float max_steps;
  float scene_scale;  ///< About the distance from the camera to the subject.
  bool prune;
  bool has_scattered_rays;
};

}  // namespace octaray::sdf
