#pragma once

#include <span>
#include <vector>

#include "math/affine.h"

namespace octaray {

/// An ellipsoid that much light comes from or through, though it is no light: a window, or a patch of sun.
struct Focus {
  Affine<float> to_ball;  ///< To a space in which it is the unit ball.
  Affine<float> from_ball;
  float volume;        ///< Over that of the ball.
  float radius;        ///< Its longest.
  float radiance = 1;  ///< About, and only beside the others'.
};

/// Where scattered rays are worth aiming, after Rath et al., "Focal Path Guiding" (2023).
struct Guide {
  static constexpr std::size_t most_foci = 16;

  std::vector<Focus> foci;
  float share = 0;              ///< Of the rays that a diffuse surface scatters.
  int first_light_samples = 1;  ///< At each point that the camera sees.
};

struct WeightedPoint {
  Vector place;
  double weight;
};

/// Covers the points with a mixture of Gaussians, by expectation maximisation. Each one's `radiance` is the
/// weight that it holds.
std::vector<Focus> fit_foci(std::span<const WeightedPoint> points, std::size_t most);

}  // namespace octaray
