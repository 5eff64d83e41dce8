#pragma once

#include "math/vector.h"

/// Ratios of indices of refraction are rounded to steps that each have an albedo table.
namespace octaray::index_steps {

/// The root of what a surface reflects head on.
inline constexpr float most_contrast = 0.99F;
/// They are a two-hundredth apart near 1.5.
inline constexpr int count = 1201;
/// From here on the numbers stand for the same steps again, with tables for anisotropic facets.
inline constexpr int first_stretched = count;

template <class F>
F place_of(const F& eta) {
  return clamp(eta / (eta + 1.0F), 0.0F, 1.0F) * float{count - 1} + 0.5F;
}

inline float eta_of(int step) {
  const float contrast = clamp(2 * static_cast<float>(step) / (count - 1) - 1, -most_contrast, most_contrast);
  return (1 + contrast) / (1 - contrast);
}

}  // namespace octaray::index_steps
