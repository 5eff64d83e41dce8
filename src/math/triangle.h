#pragma once

#include <array>

#include "math/bounds.h"

namespace octaray {

template <class T>
struct Triangle {
  Vec3<T> a, b, c;

  /// From a list of positions and three numbers in it.
  static Triangle of(const auto& positions, const auto& face) {
    return {cast<T>(positions[face[0]]), cast<T>(positions[face[1]]), cast<T>(positions[face[2]])};
  }

  /// Along the normal, and as long as the area is large.
  [[nodiscard]] Vec3<T> area_vector() const { return cross(b - a, c - a) * 0.5F; }
  [[nodiscard]] Vec3<T> center() const { return (a + b + c) / T(3); }
  [[nodiscard]] Bounds<T> bounds() const { return {min(a, min(b, c)), max(a, max(b, c))}; }
  /// Of the cone between it and the origin. Those of a closed surface add up to its volume.
  [[nodiscard]] T cone_volume() const { return dot(a, cross(b, c)) / 6; }
};

/// Of unit length, or zero if it has no direction.
template <class T>
Vec3<T> direction_of(const Vec3<T>& v) {
  const T size = largest(abs(v));
  return size > tiny && std::isfinite(sum(v)) ? normalize(v / size) : Vec3<T>{};
}

}  // namespace octaray
