#pragma once

#include "math/vector.h"

namespace octaray::meshing {

/// The sum of the squared distances to some planes, as a function of the offset from a point (Garland and
/// Heckbert, 1997).
struct QuadricError {
  /// The plane is `height` below the point.
  static QuadricError of_plane(const Vector& normal, double height) {
    return {normal * normal, normal * next(normal), normal * height, square(height)};
  }

  /// Half of its gradient.
  [[nodiscard]] Vector slope_at(const Vector& offset) const { return curvature_times(offset) + slope; }
  [[nodiscard]] double at(const Vector& offset) const {
    return dot(curvature_times(offset) + slope * 2.0, offset) + value;
  }
  [[nodiscard]] QuadricError about(const Vector& offset) const {
    return {squares, products, slope_at(offset), at(offset)};
  }

  QuadricError operator+(const QuadricError& other) const {
    return {squares + other.squares, products + other.products, slope + other.slope, value + other.value};
  }

  /// Where it is least. Along directions in which it curves by much less than `damping`, the offset stays 0.
  [[nodiscard]] Vector minimum(double damping) const {
    const Vector diagonal = squares + splat(damping);
    QuadricError cofactors{next(diagonal) * last(diagonal) - next(products) * next(products),
                           next(products) * last(products) - products * last(diagonal)};
    const double scale = -1 / (diagonal.x * cofactors.squares.x + products.x * cofactors.products.x +
                               products.z * cofactors.products.z);
    Vector offset = cofactors.curvature_times(slope) * scale;
    for (int step = 0; step < 2; ++step)
      offset = offset + cofactors.curvature_times(slope_at(offset)) * scale;
    return offset;
  }

  Vector squares{};   ///< The symmetric matrix's xx, yy and zz.
  Vector products{};  ///< Its xy, yz and zx.
  Vector slope{};
  double value = 0;

 private:
  static Vector next(const Vector& v) { return {v.y, v.z, v.x}; }
  static Vector last(const Vector& v) { return {v.z, v.x, v.y}; }
  [[nodiscard]] Vector curvature_times(const Vector& v) const {
    return squares * v + products * next(v) + last(products * v);
  }
};

}  // namespace octaray::meshing
