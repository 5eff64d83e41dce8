#pragma once

#include "math/vector.h"

/// Ratios of indices of refraction, from 1/3 to 3, are rounded to steps that each have an albedo table.
namespace octaray::index_steps {

/// They are a two-hundredth apart near 1.5.
inline constexpr int count = 601;
/// From here on the numbers stand for the same steps again, with tables for anisotropic facets.
inline constexpr int first_stretched = count;

template <class F>
F place_of(const F& eta) {
  return clamp((eta - 1.0F) / (eta + 1.0F) + 0.5F, 0.0F, 1.0F) * float{count - 1} + 0.5F;
}

inline float eta_of(int step) {
  const float contrast = static_cast<float>(step) / (count - 1) - 0.5F;
  return (1 + contrast) / (1 - contrast);
}

}  // namespace octaray::index_steps
