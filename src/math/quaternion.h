#pragma once

#include <cmath>

#include "math/vector.h"

namespace octaray {

/// Where it stands for a rotation, its length and its sign make no difference.
struct Quaternion {
  Vector imaginary{};
  double real = 0;

  /// About the vector, by its length in radians.
  static Quaternion of_turn(const Vector& turn) {
    const double angle = length(turn);
    return {angle > 0 ? turn * (std::sin(angle / 2) / angle) : Vector{}, std::cos(angle / 2)};
  }
  /// The reverse of that, by the shorter way round.
  [[nodiscard]] Vector turn() const {
    const double sine = length(imaginary);
    return sine > 0 ? imaginary * std::copysign(2 * std::atan2(sine, abs(real)) / sine, real) : Vector{};
  }
  [[nodiscard]] Quaternion conjugate() const { return {-imaginary, real}; }

  bool operator==(const Quaternion&) const = default;
  Quaternion operator+(const Quaternion& other) const {
    return {imaginary + other.imaginary, real + other.real};
  }
  Quaternion operator-(const Quaternion& other) const { return *this + other * -1; }
  Quaternion operator*(double factor) const { return {imaginary * factor, real * factor}; }
  /// `inner` turns first.
  Quaternion operator*(const Quaternion& inner) const {
    return {inner.imaginary * real + imaginary * inner.real + cross(imaginary, inner.imaginary),
            real * inner.real - dot(imaginary, inner.imaginary)};
  }
};

}  // namespace octaray
