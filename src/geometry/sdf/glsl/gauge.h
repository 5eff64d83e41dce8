#pragma once

#include <span>
#include <vector>

#include "geometry/sdf/glsl/reading.h"
#include "glsl/routine.h"

namespace octaray::sdf {

/// A distance function for code that has no packets.
struct Gauge {
  using Point = Vec3<float>;

  glsl::Routine function;
  int lanes;  ///< That it was compiled for.
  Reading reading{};
  float lipschitz = 1;

  /// As the function gives them.
  [[nodiscard]] std::vector<float> values(std::span<const Point> points) const;
  /// As the reading makes them.
  [[nodiscard]] std::vector<float> distances(std::span<const Point> points) const;
  /// How far each ray goes to a surface, or `unlimited`.
  [[nodiscard]] std::vector<float> cast(std::span<const Point> origins,
                                        std::span<const Point> directions) const;
};

}  // namespace octaray::sdf
