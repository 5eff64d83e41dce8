#pragma once

#include <array>

#include "math/bounds.h"
#include "math/vector.h"

namespace octaray {

/// The map `p -> (dot(x, p), dot(y, p), dot(z, p)) + offset`.
template <class T>
struct Affine {
  Vec3<T> x{1, 0, 0};
  Vec3<T> y{0, 1, 0};
  Vec3<T> z{0, 0, 1};
  Vec3<T> offset{};

  bool operator==(const Affine&) const = default;

  template <class V>
  [[nodiscard]] auto vector(const Vec3<V>& v) const {
    return Vec3{dot(v, x), dot(v, y), dot(v, z)};
  }

  /// The offset comes first so that every product fuses with an addition.
  template <class V>
  [[nodiscard]] auto point(const Vec3<V>& p) const {
    const auto row = [&](const Vec3<T>& r, T start) { return p.x * r.x + start + p.y * r.y + p.z * r.z; };
    return Vec3{row(x, offset.x), row(y, offset.y), row(z, offset.z)};
  }

  /// Carries a normal back through the map.
  template <class V>
  [[nodiscard]] auto transposed(const Vec3<V>& v) const {
    return x * v.x + y * v.y + z * v.z;
  }

  /// Carries a normal forward through the map. Its length is arbitrary.
  template <class V>
  [[nodiscard]] auto normal(const Vec3<V>& n) const {
    const Affine cofactors{cross(y, z), cross(z, x), cross(x, y)};
    return cofactors.vector(n) * std::copysign(T(1), determinant());
  }

  /// The map that applies `inner` first.
  [[nodiscard]] Affine after(const Affine& inner) const {
    return {inner.transposed(x), inner.transposed(y), inner.transposed(z), point(inner.offset)};
  }

  /// The least factor by which it scales a length into one of its axes.
  [[nodiscard]] T least_stretch() const {
    return sqrt(min(length_squared(x), min(length_squared(y), length_squared(z))));
  }

  [[nodiscard]] T determinant() const { return dot(x, cross(y, z)); }
};

using Transform = Affine<double>;

template <class To>
Affine<To> cast(const Transform& map) {
  return {cast<To>(map.x), cast<To>(map.y), cast<To>(map.z), cast<To>(map.offset)};
}

Transform from_columns(const Vector& a, const Vector& b, const Vector& c);
/// `inner` applies first.
Transform operator*(const Transform& outer, const Transform& inner);
Transform inverse(const Transform& map);
Transform translation(const Vector& offset);
Transform scaling(const Vector& factors);
/// Degrees about X, then Y, then Z.
Transform rotation(const Vector& degrees);
/// By a quaternion of any length, whose real part is `w`.
Transform rotation(const Vector& imaginary, double w);
Transform to_transform(const Placement& placement);
/// Between a map and the twelve numbers of its three rows.
Transform from_rows(const std::array<double, 12>& rows);
std::array<double, 12> rows_of(const Transform& map);

/// A rotation that takes +Y to `direction` and keeps X level.
Transform aim_y(const Vector& direction);

/// The factor by which the map scales every length, or 0 if that depends on the direction.
double uniform_scale(const Transform& map);

Bounds<double> transformed(const Transform& map, const Bounds<double>& bounds);

}  // namespace octaray
