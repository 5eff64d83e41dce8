#pragma once

#include <cmath>
#include <limits>
#include <numbers>

#include "octaray/values.h"

/// Vector algebra over any number type: double, float, a packet of floats or a dual number.
namespace octaray {

using std::abs;
using std::sqrt;

inline constexpr float infinity = std::numeric_limits<float>::infinity();
inline constexpr float pi = std::numbers::pi_v<float>;

/// Stands in for infinity where sums and products must stay numbers.
inline constexpr float vast = 1e30F;

/// Keeps a divisor off zero without changing any ordinary value.
inline constexpr float tiny = 1e-30F;
/// Still below 1 after it is multiplied by a number of cells and rounded.
inline constexpr float nearly_one = 0.999999F;

constexpr double radians(double degrees) { return degrees * std::numbers::pi / 180; }

constexpr float min(float a, float b) { return a < b ? a : b; }
constexpr float max(float a, float b) { return a > b ? a : b; }
constexpr double min(double a, double b) { return a < b ? a : b; }
constexpr double max(double a, double b) { return a > b ? a : b; }

constexpr auto square(const auto& x) { return x * x; }
constexpr auto mix(const auto& a, const auto& b, const auto& share_of_b) { return a + (b - a) * share_of_b; }
constexpr auto clamp(const auto& x, const auto& low, const auto& high) { return min(max(x, low), high); }

template <class T>
inline constexpr bool is_vector = false;
template <class T>
inline constexpr bool is_vector<Vec3<T>> = true;
template <class T>
inline constexpr bool is_vector<PerAxis<T>> = true;
template <class T>
concept Scalar = !is_vector<T>;

template <class T>
constexpr auto each(const Vec3<T>& v, auto function) {
  return Vec3{function(v.x), function(v.y), function(v.z)};
}

template <class T>
constexpr Vec3<T> splat(const T& value) {
  return {value, value, value};
}

template <class To, class From>
constexpr Vec3<To> cast(const Vec3<From>& v) {
  return {static_cast<To>(v.x), static_cast<To>(v.y), static_cast<To>(v.z)};
}

inline Vec3<float> to_floats(const Color& color) { return cast<float>(Vector{color.r, color.g, color.b}); }

template <class V>
constexpr auto& component(V&& v, int axis) {
  if (axis == 0) return v.x;
  return axis == 1 ? v.y : v.z;
}

template <class A, class B>
constexpr auto operator+(const Vec3<A>& a, const Vec3<B>& b) {
  return Vec3{a.x + b.x, a.y + b.y, a.z + b.z};
}
template <class A, class B>
constexpr auto operator-(const Vec3<A>& a, const Vec3<B>& b) {
  return Vec3{a.x - b.x, a.y - b.y, a.z - b.z};
}
template <class A, class B>
constexpr auto operator*(const Vec3<A>& a, const Vec3<B>& b) {
  return Vec3{a.x * b.x, a.y * b.y, a.z * b.z};
}
template <class A, class B>
constexpr auto operator/(const Vec3<A>& a, const Vec3<B>& b) {
  return Vec3{a.x / b.x, a.y / b.y, a.z / b.z};
}
template <class A>
constexpr auto operator*(const Vec3<A>& a, const Scalar auto& factor) {
  return Vec3{a.x * factor, a.y * factor, a.z * factor};
}
template <class A>
constexpr auto operator/(const Vec3<A>& a, const Scalar auto& divisor) {
  return a * (1.0F / divisor);
}
template <class A>
constexpr Vec3<A> operator-(const Vec3<A>& a) {
  return {-a.x, -a.y, -a.z};
}
template <class A, class B>
constexpr auto min(const Vec3<A>& a, const Vec3<B>& b) {
  return Vec3{min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)};
}
template <class A, class B>
constexpr auto max(const Vec3<A>& a, const Vec3<B>& b) {
  return Vec3{max(a.x, b.x), max(a.y, b.y), max(a.z, b.z)};
}
template <class A>
constexpr Vec3<A> abs(const Vec3<A>& a) {
  return {abs(a.x), abs(a.y), abs(a.z)};
}
template <class A, class B>
constexpr auto dot(const Vec3<A>& a, const Vec3<B>& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
template <class A, class B>
constexpr auto cross(const Vec3<A>& a, const Vec3<B>& b) {
  return Vec3{a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
template <class A>
constexpr A length_squared(const Vec3<A>& a) {
  return dot(a, a);
}
template <class A>
A length(const Vec3<A>& a) {
  return sqrt(dot(a, a));
}
template <class A>
A length(const A& x, const A& y) {
  return sqrt(x * x + y * y);
}
template <class A>
Vec3<A> normalize(const Vec3<A>& a) {
  return a / length(a);
}
template <class A>
constexpr A smallest(const Vec3<A>& a) {
  return min(min(a.x, a.y), a.z);
}
template <class A>
constexpr A largest(const Vec3<A>& a) {
  return max(max(a.x, a.y), a.z);
}
template <class A>
constexpr A sum(const Vec3<A>& a) {
  return a.x + a.y + a.z;
}
template <class A>
constexpr A mean(const Vec3<A>& a) {
  return sum(a) * (1.0F / 3);
}

/// The mirror image of a direction in a surface.
template <class A>
Vec3<A> reflect(const Vec3<A>& direction, const Vec3<A>& normal) {
  return direction - normal * (2.0F * dot(direction, normal));
}

}  // namespace octaray
