#pragma once

#include <cmath>

#include "math/vector.h"

namespace octaray {

/// A bounding radius is made this many times as large, so that rounding leaves nothing outside it.
inline constexpr float room_for_rounding = 1.002F;

/// An axis-aligned box. It starts empty, and its sides may be infinite.
template <class T>
struct Bounds {
  Vec3<T> low = splat<T>(infinity);
  Vec3<T> high = splat<T>(-infinity);

  static Bounds around(const Vec3<T>& center, const Vec3<T>& half) { return {center - half, center + half}; }
  static Bounds centered(const Vec3<T>& half) { return {-half, half}; }
  static Bounds endless() { return centered(splat<T>(infinity)); }

  void include(const Bounds& other) {
    low = min(low, other.low);
    high = max(high, other.high);
  }
  void include(const Vec3<T>& point) { include(Bounds{point, point}); }

  [[nodiscard]] Bounds overlap(const Bounds& other) const {
    return {max(low, other.low), min(high, other.high)};
  }
  [[nodiscard]] Bounds grown(T margin) const { return {low - splat(margin), high + splat(margin)}; }
  [[nodiscard]] Vec3<T> size() const { return high - low; }
  [[nodiscard]] Vec3<T> center() const { return (low + high) * 0.5F; }
  /// How far the box reaches from the origin along each axis.
  [[nodiscard]] Vec3<T> reach() const { return max(abs(low), abs(high)); }
  [[nodiscard]] bool empty() const { return !(low.x <= high.x && low.y <= high.y && low.z <= high.z); }
  [[nodiscard]] bool finite() const { return std::isfinite(sum(size())); }
  [[nodiscard]] bool contains(const Vec3<T>& point) const { return !overlap({point, point}).empty(); }
  [[nodiscard]] T half_area() const {
    const Vec3<T> s = size();
    return s.x * s.y + s.y * s.z + s.z * s.x;
  }
};

template <class To, class From>
Bounds<To> cast(const Bounds<From>& bounds) {
  return {cast<To>(bounds.low), cast<To>(bounds.high)};
}

}  // namespace octaray
