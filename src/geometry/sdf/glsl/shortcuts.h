#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "glsl/routine.h"
#include "math/bounds.h"

namespace octaray::sdf {

/// Something for each cube of a grid.
template <class T>
struct CubeGrid {
  Vec3<float> corner{};
  float side = 0;
  Vec3<std::uint32_t> counts{};
  std::vector<T> cubes{};

  template <class W>
  [[nodiscard]] W index_of(const Vec3<W>& place) const {
    return (place.z * counts.y + place.y) * counts.x + place.x;
  }
  [[nodiscard]] Vec3<std::uint32_t> place_of(std::uint32_t index) const {
    return {index % counts.x, index / counts.x % counts.y, index / (counts.x * counts.y)};
  }
  template <class F>
  [[nodiscard]] Vec3<F> center_of(const Vec3<F>& place) const {
    return (place + splat(0.5F)) * side + corner;
  }
};

/// From a place in a grid to that in one of cubes twice as large.
inline Vec3<std::uint32_t> halves(const Vec3<std::uint32_t>& place) {
  return {place.x / 2, place.y / 2, place.z / 2};
}

/// What spares rays most of the work of a costly function.
struct Shortcuts {
  /// At the middle of each cube, the function is at least this far from 0, and has this sign.
  CubeGrid<float> values;
  float lipschitz = 1;
  float least_value = 0;  ///< A step is taken from the grid only if it gives more than this.

  /// For each cube near the surface, a bit for each part of the function that may matter there.
  CubeGrid<std::uint32_t> needs{};
  /// It takes those bits after the point, and leaves out the parts that no lane needs.
  std::optional<glsl::Routine> pruned{};
};

}  // namespace octaray::sdf
