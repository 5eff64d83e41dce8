#include "math/affine.h"

#include <cmath>

namespace octaray {
namespace {

/// Right angles come out exact, so that a turned plane is still bounded on one side.
Vec2<double> cos_sin(double degrees) {
  const Vec2 exact{std::cos(radians(degrees)), std::sin(radians(degrees))};
  return std::fmod(degrees, 90) == 0 ? Vec2{std::round(exact.x), std::round(exact.y)} : exact;
}

}  // namespace

Transform from_columns(const Vector& a, const Vector& b, const Vector& c) {
  return {{a.x, b.x, c.x}, {a.y, b.y, c.y}, {a.z, b.z, c.z}};
}

Transform operator*(const Transform& outer, const Transform& inner) { return outer.after(inner); }

Transform inverse(const Transform& map) {
  const double determinant = dot(map.x, cross(map.y, map.z));
  Transform result = from_columns(cross(map.y, map.z) / determinant, cross(map.z, map.x) / determinant,
                                  cross(map.x, map.y) / determinant);
  result.offset = -result.vector(map.offset);
  return result;
}

Transform translation(const Vector& offset) { return {.offset = offset}; }

Transform scaling(const Vector& factors) { return {{factors.x, 0, 0}, {0, factors.y, 0}, {0, 0, factors.z}}; }

Transform rotation(const Vector& degrees) {
  if (degrees == Vector{}) return {};
  const auto [cx, sx] = cos_sin(degrees.x);
  const auto [cy, sy] = cos_sin(degrees.y);
  const auto [cz, sz] = cos_sin(degrees.z);
  const Transform about_x{{1, 0, 0}, {0, cx, -sx}, {0, sx, cx}};
  const Transform about_y{{cy, 0, sy}, {0, 1, 0}, {-sy, 0, cy}};
  const Transform about_z{{cz, -sz, 0}, {sz, cz, 0}, {0, 0, 1}};
  return about_z * about_y * about_x;
}

Transform rotation(const Vector& imaginary, double w) {
  const double norm = length_squared(imaginary) + square(w);
  if (norm == 0) return {};
  const auto turned = [&](const Vector& v) {
    return v + cross(imaginary, cross(imaginary, v) + v * w) * (2 / norm);
  };
  return from_columns(turned({1, 0, 0}), turned({0, 1, 0}), turned({0, 0, 1}));
}

Transform from_rows(const std::array<double, 12>& rows) {
  const auto row = [&](std::size_t first) { return Vector{rows[first], rows[first + 1], rows[first + 2]}; };
  return {row(0), row(4), row(8), {rows[3], rows[7], rows[11]}};
}

std::array<double, 12> rows_of(const Transform& map) {
  const auto& [x, y, z, offset] = map;
  return {x.x, x.y, x.z, offset.x, y.x, y.y, y.z, offset.y, z.x, z.y, z.z, offset.z};
}

Transform to_transform(const Placement& placement) {
  Transform result = rotation(placement.rotate) * scaling(placement.scale);
  result.offset = result.vector(placement.center) + placement.translate;
  return result;
}

Transform aim_y(const Vector& direction) {
  if (direction == Vector{}) return {};
  const Vector y = normalize(direction);
  const Vector level = cross(Vector{0, 1, 0}, y);
  constexpr double least_tilt = 1e-12;  // Any less is rounding.
  const Vector x = length(level) > least_tilt ? normalize(level) : Vector{1, 0, 0};
  return from_columns(x, y, cross(x, y));
}

double uniform_scale(const Transform& map) {
  const double squared = length_squared(map.x);
  const double deviation = abs(length_squared(map.y) - squared) + abs(length_squared(map.z) - squared) +
                           abs(dot(map.x, map.y)) + abs(dot(map.y, map.z)) + abs(dot(map.z, map.x));
  constexpr double unseen_in_floats = 1e-9;
  return deviation <= unseen_in_floats * squared ? sqrt(squared) : 0;
}

Bounds<double> transformed(const Transform& map, const Bounds<double>& bounds) {
  const auto lowest = [&](const Vector& row) {
    double total = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const double weight = component(row, axis);
      // Skipping zeros keeps an infinite side from making a NaN.
      if (weight != 0) total += weight * component(weight > 0 ? bounds.low : bounds.high, axis);
    }
    return total;
  };
  return {map.offset + Vector{lowest(map.x), lowest(map.y), lowest(map.z)},
          map.offset - Vector{lowest(-map.x), lowest(-map.y), lowest(-map.z)}};
}

}  // namespace octaray
