#pragma once

#include <concepts>

#include "simd/simd.h"

namespace octaray {

/// A value with its gradient. Running a distance formula on these gives exact normals, with no step size
/// to choose and no blur at edges or across thin walls.
struct Dual {
  Float value;
  Float3 gradient;

  Dual() = default;
  Dual(Float x, const Float3& slope) : value(x), gradient(slope) {}
  explicit Dual(Float constant) : value(constant), gradient(splat<Float>(0.0F)) {}
};

/// A number that has no gradient.
template <class T>
concept Constant = std::same_as<T, float> || std::same_as<T, Float>;

inline Float value_of(const Dual& x) { return x.value; }

/// The position itself, as the variable that gradients are taken along. They are measured for a `unit` of
/// length.
inline Vec3<Dual> as_variable(const Float3& p, Float unit = 1.0F) {
  return {{p.x, {unit, 0.0F, 0.0F}}, {p.y, {0.0F, unit, 0.0F}}, {p.z, {0.0F, 0.0F, unit}}};
}

inline Dual operator-(const Dual& a) { return {-a.value, -a.gradient}; }
inline Dual operator+(const Dual& a, const Dual& b) { return {a.value + b.value, a.gradient + b.gradient}; }
inline Dual operator-(const Dual& a, const Dual& b) { return {a.value - b.value, a.gradient - b.gradient}; }
inline Dual operator*(const Dual& a, const Dual& b) {
  return {a.value * b.value, a.gradient * b.value + b.gradient * a.value};
}
inline Dual operator/(const Dual& a, const Dual& b) {
  const Float quotient = a.value / b.value;
  return {quotient, (a.gradient - b.gradient * quotient) / b.value};
}
Dual operator+(const Dual& a, Constant auto b) { return {a.value + b, a.gradient}; }
Dual operator+(Constant auto a, const Dual& b) { return b + a; }
Dual operator-(const Dual& a, Constant auto b) { return {a.value - b, a.gradient}; }
Dual operator-(Constant auto a, const Dual& b) { return -b + a; }
Dual operator*(const Dual& a, Constant auto b) { return {a.value * b, a.gradient * b}; }
Dual operator*(Constant auto a, const Dual& b) { return b * a; }
Dual operator/(Constant auto a, const Dual& b) { return Dual(a) / b; }

inline Dual select(Mask mask, const Dual& yes, const Dual& no) {
  return {select(mask, yes.value, no.value), select(mask, yes.gradient, no.gradient)};
}
// Ties go to opposite sides, so that max(x, 0) + min(x, 0) keeps the gradient of x at zero.
inline Dual min(const Dual& a, const Dual& b) { return select(a.value <= b.value, a, b); }
inline Dual max(const Dual& a, const Dual& b) { return select(a.value > b.value, a, b); }
Dual min(const Dual& a, Constant auto b) { return min(a, Dual(b)); }
Dual max(const Dual& a, Constant auto b) { return max(a, Dual(b)); }

inline Dual times_sign(const Dual& x, Float sign) {
  return {times_sign(x.value, sign), each(x.gradient, [&](Float slope) { return times_sign(slope, sign); })};
}
inline Dual abs(const Dual& x) { return times_sign(x, x.value); }
inline Dual sqrt(const Dual& x) {
  const Float root = sqrt(x.value);
  return {root, x.gradient * (0.5F / max(root, tiny))};
}
inline Dual log(const Dual& x) { return {log(x.value), x.gradient / x.value}; }
inline Dual pow(const Dual& base, float exponent) {
  const Float power = pow(base.value, exponent);
  return {power, base.gradient * (exponent * power / max(base.value, tiny))};
}
inline Dual atan2(const Dual& y, const Dual& x) {
  return {atan2(y.value, x.value),
          (y.gradient * x.value - x.gradient * y.value) / max(square(x.value) + square(y.value), tiny)};
}
inline Vec2<Dual> unit_circle(const Dual& turns) {
  const auto [cosine, sine] = unit_circle(turns.value);
  return {{cosine, turns.gradient * (sine * (-2 * pi))}, {sine, turns.gradient * (cosine * (2 * pi))}};
}

}  // namespace octaray
