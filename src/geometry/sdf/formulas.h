#pragma once

#include <bit>
#include <numbers>
#include <vector>

#include "math/affine.h"
#include "math/precision.h"

/// One iteration of each fractal, with constants of the type `R`.
namespace octaray::sdf {

template <class F>
struct Orbit {
  Vec3<F> z;
  F w;  ///< The fourth coordinate of a quaternion.
  F norm_squared;
  F stretch;  ///< How much the steps so far have magnified distances.
};

template <class F>
Orbit<F> orbit_from(const Vec3<F>& p) {
  return {p, F(0.0F), length_squared(p), F(1.0F)};
}

/// An orbit with its whole derivative, in packets of floats `V`. Where each step stretches space unevenly,
/// `stretch` multiplies the worst directions, and after the twenty steps of a deep zoom it is tens or
/// hundreds of times too large. Rays would crawl, and stop far short of the surface.
template <class F, class V>
struct OrbitWithTangents : Orbit<F> {
  /// Their length at the start. It is so short that their squares stay floats.
  static constexpr float unit = 1e-10F;
  Vec3<Vec3<V>> tangents;

  static OrbitWithTangents from(const Vec3<F>& p) {
    return {orbit_from(p), {{unit, 0.0F, 0.0F}, {0.0F, unit, 0.0F}, {0.0F, 0.0F, unit}}};
  }

  [[nodiscard]] V bound_on_stretch() const {
    return sqrt(sum(each(tangents, length_squared<V>))) * (1 / unit);
  }
};

/// What a step ends by adding: the starting point, whose slope is 1, or for a Julia set a constant.
template <class F>
struct Addend {
  const Vec3<F>& point;
  float slope;
};

/// An orbit through the origin, or the axis, would give a logarithm or a quotient of 0.
template <class F>
inline constexpr auto least_orbit = static_cast<Real<F>>(InDoubles<F> ? 1e-24 : 1e-12);

template <class F>
Vec2<F> complex_product(const Vec2<F>& a, const Vec2<F>& b) {
  return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};
}

/// By repeated squaring.
template <class T>
T raised(const T& base, unsigned exponent, auto multiply) {
  T result = base;
  for (unsigned bit = std::bit_floor(exponent) >> 1; bit != 0; bit >>= 1) {
    result = multiply(result, result);
    if ((exponent & bit) != 0) result = multiply(result, base);
  }
  return result;
}

/// White and Nylander's: the radius is raised to the power and both spherical angles are multiplied by it.
template <class R>
struct BulbFormula {
  R power;

  explicit BulbFormula(double exponent) : power(static_cast<R>(exponent)) {}

  template <class F>
  struct Radii {
    F radius;
    F radial;  ///< From the axis.
    F inverse;
  };

  template <class F>
  static Radii<F> radii_of(const Orbit<F>& orbit) {
    const F radial = sqrt(max(square(orbit.z.x) + square(orbit.z.z), square(least_orbit<F>)));
    return {sqrt(orbit.norm_squared), radial, 1.0F / radial};
  }

  template <class F>
  [[nodiscard]] Orbit<F> step(const Orbit<F>& orbit, const Addend<F>& addend) const {
    return step(orbit, addend, radii_of(orbit));
  }

  template <class F>
  [[nodiscard]] Orbit<F> step(const Orbit<F>& orbit, const Addend<F>& addend, const Radii<F>& radii) const {
    return moved(orbit, addend, radii, powers_of(orbit, radii));
  }

  template <class F, class V>
  [[nodiscard]] OrbitWithTangents<F, V> step(const OrbitWithTangents<F, V>& orbit, const Addend<F>& addend,
                                             const Radii<F>& radii) const {
    const auto rounded = [](const F& x) { return static_cast<V>(value_of(x)); };
    const Powers<F> powers = powers_of<F>(orbit, radii);
    const Vec3<V> z = each(orbit.z, rounded);
    const V inverse = rounded(radii.inverse);
    const Vec2<V> polar{rounded(powers.polar.x), rounded(powers.polar.y)};
    const Vec2<V> new_azimuth{rounded(powers.azimuth.x), rounded(powers.azimuth.y)};
    const Vec2<V> undo_azimuth{z.z * inverse, -z.x * inverse};
    // In the plane through the axis, the step is a power of a complex number. Across it, it is a scaling.
    const V per_norm = static_cast<float>(power) / max(rounded(orbit.norm_squared), tiny);
    const Vec2<V> in_plane = complex_product(polar, {z.y * per_norm, -rounded(radii.radial) * per_norm});
    const V across = static_cast<float>(power) * polar.y * inverse;
    Vec3<Vec3<V>> tangents = each(orbit.tangents, [&](const Vec3<V>& tangent) {
      const auto [outward, around] = complex_product(undo_azimuth, {tangent.z, tangent.x});
      const auto [upward, new_outward] = complex_product(in_plane, {tangent.y, outward});
      const auto [along_z, along_x] = complex_product(new_azimuth, {new_outward, around * across});
      return Vec3{along_x, upward, along_z};
    });
    for (V* diagonal : {&tangents.x.x, &tangents.y.y, &tangents.z.z})
      *diagonal = *diagonal + addend.slope * orbit.unit;
    return {moved<F>(orbit, addend, radii, powers), tangents};
  }

 private:
  template <class F>
  struct Powers {
    Vec2<F> polar;  ///< The new height, and the new distance from the axis.
    Vec2<F> azimuth;
    F growth;  ///< Of the radius.
  };

  template <class F>
  [[nodiscard]] Powers<F> powers_of(const Orbit<F>& orbit, const Radii<F>& radii) const {
    const auto& [radius, radial, inverse] = radii;
    const auto whole = static_cast<unsigned>(power);
    Vec2<F> polar;
    Vec2<F> azimuth;
    F growth;
    if (static_cast<R>(whole) == power) {
      // Powers of complex numbers multiply their angles, with no trigonometry.
      const auto multiply = [](const Vec2<F>& a, const Vec2<F>& b) { return complex_product(a, b); };
      const auto raise_to = [&](unsigned exponent) {
        polar = raised(Vec2{orbit.z.y, radial}, exponent, multiply);
        azimuth = raised(Vec2{orbit.z.z * inverse, orbit.z.x * inverse}, exponent, multiply);
        growth = raised(radius, exponent - 1, [](const F& a, const F& b) { return a * b; });
      };
      // The usual power gets code with no loops.
      whole == 8 ? raise_to(8) : raise_to(whole);
    } else {
      const R turns_per_radian = power / (2 * std::numbers::pi_v<R>);
      growth = pow(radius, power - 1);
      const Vec2<F> turned = unit_circle(atan2(radial, orbit.z.y) * turns_per_radian);
      polar = {turned.x * growth * radius, turned.y * growth * radius};
      azimuth = unit_circle(atan2(orbit.z.x, orbit.z.z) * turns_per_radian);
    }
    return {polar, azimuth, growth};
  }

  template <class F>
  [[nodiscard]] Orbit<F> moved(const Orbit<F>& orbit, const Addend<F>& addend, const Radii<F>& radii,
                               const Powers<F>& powers) const {
    const auto& [polar, azimuth, growth] = powers;
    const Vec3<F> z = Vec3{polar.y * azimuth.y, polar.x, polar.y * azimuth.x} + addend.point;
    // Near the poles, space is stretched more around the axis than along the radius.
    return {z, orbit.w, length_squared(z),
            power * max(growth, abs(polar.y) * radii.inverse) * orbit.stretch + addend.slope};
  }
};

/// The slice of z*z + c in which x is the real part and the k part is 0.
template <class R>
struct QuaternionFormula {
  R real;
  Vec3<R> imaginary;

  QuaternionFormula(double real_part, const Vector& other_parts)
      : real(static_cast<R>(real_part)), imaginary(cast<R>(other_parts)) {}

  template <class F>
  [[nodiscard]] Orbit<F> step(const Orbit<F>& orbit) const {
    const F twice_real = 2.0F * orbit.z.x;
    const Vec3<F> z{twice_real * orbit.z.x - orbit.norm_squared + real, twice_real * orbit.z.y + imaginary.x,
                    twice_real * orbit.z.z + imaginary.y};
    const F w = twice_real * orbit.w + imaginary.z;
    return {z, w, length_squared(z) + w * w, 2.0F * sqrt(orbit.norm_squared) * orbit.stretch};
  }
};

/// Lowe's: a fold at the faces of a box, an inversion in a sphere, and a scaling.
template <class R>
struct BoxFormula {
  R fold_limit;
  R inner_squared;
  R outer_squared;
  R numerator;

  BoxFormula(double factor, double min_radius, double max_radius, double limit)
      : fold_limit(static_cast<R>(limit)),
        inner_squared(square(static_cast<R>(min_radius))),
        outer_squared(square(static_cast<R>(max_radius))),
        numerator(static_cast<R>(factor) * outer_squared) {}

  template <class F>
  [[nodiscard]] Orbit<F> step(const Orbit<F>& orbit, const Addend<F>& addend) const {
    const Vec3<F> folded = clamp(orbit.z, splat(-fold_limit), splat(fold_limit)) * 2.0F - orbit.z;
    const F scale = numerator / clamp(length_squared(folded), inner_squared, outer_squared);
    const Vec3<F> z = folded * scale + addend.point;
    return {z, orbit.w, length_squared(z), orbit.stretch * abs(scale) + addend.slope};
  }
};

/// It reflects whatever is behind it.
template <class R>
struct FoldingPlane {
  Vec3<R> normal;
  R offset = 0;
  bool folds_axes = false;  ///< Whether the three planes of the axes come before it, which cost far less.
};

/// Knighty's kaleidoscope: a row of mirrors, and then a turn and a scaling.
template <class R>
struct KifsFormula {
  std::vector<FoldingPlane<R>> mirrors;
  Affine<R> similarity;
  R factor;

  KifsFormula(const std::vector<FoldingPlane<double>>& planes, const Transform& map, double scale)
      : similarity(cast<R>(map)), factor(static_cast<R>(scale)) {
    for (const auto& [normal, offset, folds_axes] : planes)
      mirrors.push_back({cast<R>(normal), static_cast<R>(offset), folds_axes});
  }

  template <class F>
  [[nodiscard]] Orbit<F> step(const Orbit<F>& orbit, const Addend<F>& /*addend*/) const {
    Vec3<F> z = orbit.z;
    for (const auto& [normal, offset, folds_axes] : mirrors) {
      if (folds_axes) z = abs(z);
      z = z - normal * R{2} * min(dot(z, normal) - offset, 0.0F);
    }
    z = similarity.point(z);
    return {z, orbit.w, length_squared(z), orbit.stretch * factor};
  }
};

}  // namespace octaray::sdf
