#pragma once

#include "math/precision.h"
#include "simd/simd.h"

namespace octaray {

/// A value with its gradient. Running a distance formula on these gives exact normals, with no step size
/// to choose and no blur at edges or across thin walls.
template <class V>
struct DualOf {
  static constexpr bool holds_doubles = InDoubles<V>;
  V value;
  Vec3<V> gradient;

  DualOf() = default;
  DualOf(V x, const Vec3<V>& slope) : value(x), gradient(slope) {}
  explicit DualOf(V constant) : value(constant), gradient(splat<V>(0.0F)) {}

  friend V value_of(const DualOf& x) { return x.value; }

  friend DualOf operator-(const DualOf& a) { return {-a.value, -a.gradient}; }
  friend DualOf operator+(const DualOf& a, const DualOf& b) {
    return {a.value + b.value, a.gradient + b.gradient};
  }
  friend DualOf operator-(const DualOf& a, const DualOf& b) {
    return {a.value - b.value, a.gradient - b.gradient};
  }
  friend DualOf operator*(const DualOf& a, const DualOf& b) {
    return {a.value * b.value, a.gradient * b.value + b.gradient * a.value};
  }
  friend DualOf operator/(const DualOf& a, const DualOf& b) {
    const V quotient = a.value / b.value;
    return {quotient, (a.gradient - b.gradient * quotient) / b.value};
  }
  // With numbers that have no gradient.
  friend DualOf operator+(const DualOf& a, V b) { return {a.value + b, a.gradient}; }
  friend DualOf operator+(V a, const DualOf& b) { return b + a; }
  friend DualOf operator-(const DualOf& a, V b) { return {a.value - b, a.gradient}; }
  friend DualOf operator-(V a, const DualOf& b) { return -b + a; }
  friend DualOf operator*(const DualOf& a, V b) { return {a.value * b, a.gradient * b}; }
  friend DualOf operator*(V a, const DualOf& b) { return b * a; }
  friend DualOf operator/(V a, const DualOf& b) { return DualOf(a) / b; }

  friend DualOf select(Mask mask, const DualOf& yes, const DualOf& no) {
    return {select(mask, yes.value, no.value), select(mask, yes.gradient, no.gradient)};
  }
  // Ties go to opposite sides, so that max(x, 0) + min(x, 0) keeps the gradient of x at zero.
  friend DualOf min(const DualOf& a, const DualOf& b) { return select(a.value <= b.value, a, b); }
  friend DualOf max(const DualOf& a, const DualOf& b) { return select(a.value > b.value, a, b); }
  friend DualOf min(const DualOf& a, V b) { return min(a, DualOf(b)); }
  friend DualOf max(const DualOf& a, V b) { return max(a, DualOf(b)); }

  friend DualOf times_sign(const DualOf& x, V sign) {
    return {times_sign(x.value, sign), each(x.gradient, [&](V slope) { return times_sign(slope, sign); })};
  }
  friend DualOf abs(const DualOf& x) { return times_sign(x, x.value); }
  friend DualOf sqrt(const DualOf& x) {
    const V root = sqrt(x.value);
    return {root, x.gradient * (0.5F / max(root, tiny))};
  }
  friend DualOf log(const DualOf& x) { return {log(x.value), x.gradient / x.value}; }
  friend DualOf pow(const DualOf& base, Real<V> exponent) {
    const V power = pow(base.value, exponent);
    return {power, base.gradient * (exponent * power / max(base.value, tiny))};
  }
  friend DualOf atan2(const DualOf& y, const DualOf& x) {
    return {atan2(y.value, x.value),
            (y.gradient * x.value - x.gradient * y.value) / max(square(x.value) + square(y.value), tiny)};
  }
  friend Vec2<DualOf> unit_circle(const DualOf& turns) {
    const auto [cosine, sine] = unit_circle(turns.value);
    return {{cosine, turns.gradient * (sine * (-2 * pi))}, {sine, turns.gradient * (cosine * (2 * pi))}};
  }
};

using Dual = DualOf<Float>;

/// The position itself, as the variable that gradients are taken along. They are measured for a `unit` of
/// length.
inline Vec3<Dual> as_variable(const Float3& p, Float unit = 1.0F) {
  return {{p.x, {unit, 0.0F, 0.0F}}, {p.y, {0.0F, unit, 0.0F}}, {p.z, {0.0F, 0.0F, unit}}};
}

}  // namespace octaray
