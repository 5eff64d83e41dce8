#pragma once

#include <array>
#include <cstdint>

#include "math/vector.h"

/// Quadratic B-splines through tables, so that normals are continuous.
namespace octaray::sdf {

/// For the node before the nearest, the nearest and the next. `t` is the offset from the nearest.
template <class F>
std::array<F, 3> spline_weights(const F& t) {
  return {0.5F * square(0.5F - t), 0.75F - square(t), 0.5F * square(0.5F + t)};
}

/// `first` is the place of the first of 3x3 values.
template <class F>
F flat_spline(const float* values, auto first, std::uint32_t row_stride, const std::array<F, 3>& along,
              const std::array<F, 3>& across) {
  const auto row_at = [&](const float* row) {
    return along[0] * gather(row, first) + along[1] * gather(row + 1, first) +
           along[2] * gather(row + 2, first);
  };
  return row_at(values) * across[0] + row_at(values + row_stride) * across[1] +
         row_at(values + std::size_t{2} * row_stride) * across[2];
}

template <class F>
F solid_spline(const float* values, auto first, const Vec3<std::uint32_t>& strides, const Vec3<F>& t) {
  const auto [x, y, z] = each(t, spline_weights<F>);
  F total(0.0F);
  for (std::size_t layer = 0; layer < 3; ++layer)
    total = total + flat_spline(values + layer * strides.z, first, strides.y, x, y) * z[layer];
  return total;
}

/// The nearest node that is at least 1, also for a NaN, which must not become an index.
template <class F>
auto nearest_node(const F& place) {
  using Value = decltype(value_of(place));
  return select(value_of(place) >= 1.0F, round(value_of(place)), Value(1.0F));
}

}  // namespace octaray::sdf
