#pragma once

#include <bit>

#include "geometry/sdf/primitives.h"

/// Escape-time fractals. Each gives the start of an orbit, one step of it, and a distance from its end.
/// That distance is an estimate: it does not overstep the surface, but is no smooth function. Much of what is
/// seen is dust, where it only nears 0. A `skin` of some thickness around that makes a solid of it.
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

/// An orbit through the origin, or the axis, would give a logarithm or a quotient of 0.
inline constexpr float least_orbit = 1e-12F;

/// Hubbard and Douady's estimate from the escape potential. Far out it grows too fast, and there the
/// distance to a ball around the set takes over.
template <class F>
F potential_distance(const Orbit<F>& orbit, const Vec3<F>& p, float bounding_radius, float skin) {
  // The estimate holds only near the set.
  constexpr float deepest = -0.1F;
  constexpr float farthest = 0.25F;
  const F norm_squared = max(orbit.norm_squared, least_orbit);
  const F estimate = 0.25F * log(norm_squared) * sqrt(norm_squared) / max(orbit.stretch, least_orbit);
  return max(clamp(estimate, deepest, farthest) - skin, length(p) - bounding_radius);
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
struct Mandelbulb {
  static constexpr int cost = 20;
  static constexpr float escape_squared = 16;
  int iterations;
  float power;
  float bounding_radius = std::pow(2.0F, 1 / (power - 1));
  float skin = 0;

  template <class F>
  [[nodiscard]] Orbit<F> step(const Orbit<F>& orbit, const Vec3<F>& p) const {
    const F radial = sqrt(max(square(orbit.z.x) + square(orbit.z.z), square(least_orbit)));
    const F radius = sqrt(orbit.norm_squared);
    const F inverse = 1.0F / radial;
    const auto whole = static_cast<unsigned>(power);
    Vec2<F> polar;
    Vec2<F> azimuth;
    F growth;
    if (static_cast<float>(whole) == power) {
      // Powers of complex numbers multiply their angles, with no trigonometry.
      const auto multiply = [](const Vec2<F>& a, const Vec2<F>& b) {
        return Vec2{a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};
      };
      const auto raise_to = [&](unsigned exponent) {
        polar = raised(Vec2{orbit.z.y, radial}, exponent, multiply);
        azimuth = raised(Vec2{orbit.z.z * inverse, orbit.z.x * inverse}, exponent, multiply);
        growth = raised(radius, exponent - 1, [](const F& a, const F& b) { return a * b; });
      };
      // The usual power gets code with no loops.
      whole == 8 ? raise_to(8) : raise_to(whole);
    } else {
      growth = pow(radius, power - 1);
      const Vec2<F> turned = unit_circle(atan2(radial, orbit.z.y) * (power / (2 * pi)));
      polar = {turned.x * growth * radius, turned.y * growth * radius};
      azimuth = unit_circle(atan2(orbit.z.x, orbit.z.z) * (power / (2 * pi)));
    }
    const Vec3<F> z = Vec3{polar.y * azimuth.y, polar.x, polar.y * azimuth.x} + p;
    // Near the poles, space is stretched more around the axis than along the radius.
    return {z, orbit.w, length_squared(z),
            power * max(growth, abs(polar.y) * inverse) * orbit.stretch + 1.0F};
  }

  template <class F>
  [[nodiscard]] F finish(const Orbit<F>& orbit, const Vec3<F>& p) const {
    return potential_distance(orbit, p, bounding_radius, skin);
  }
};

/// The slice of z*z + c in which x is the real part and the k part is 0.
struct Julia {
  static constexpr int cost = 12;
  static constexpr float escape_squared = 256;
  int iterations;
  float real;
  Vec3<float> imaginary;
  float bounding_radius = 0.5F + sqrt(0.25F + sqrt(square(real) + length_squared(imaginary)));
  float skin = 0;

  template <class F>
  [[nodiscard]] Orbit<F> step(const Orbit<F>& orbit, const Vec3<F>& /*p*/) const {
    const F twice_real = 2.0F * orbit.z.x;
    const Vec3<F> z{twice_real * orbit.z.x - orbit.norm_squared + real, twice_real * orbit.z.y + imaginary.x,
                    twice_real * orbit.z.z + imaginary.y};
    const F w = twice_real * orbit.w + imaginary.z;
    return {z, w, length_squared(z) + w * w, 2.0F * sqrt(orbit.norm_squared) * orbit.stretch};
  }

  template <class F>
  [[nodiscard]] F finish(const Orbit<F>& orbit, const Vec3<F>& p) const {
    return potential_distance(orbit, p, bounding_radius, skin);
  }
};

/// Lowe's: a fold at the faces of a box, an inversion in a sphere, and a scaling.
struct Mandelbox {
  static constexpr int cost = 16;
  static constexpr float escape_squared = 1e4F;
  int iterations;
  float factor;
  float min_radius;
  float half_size = factor < 0 ? 2 : 2 * (factor + 1) / (factor - 1);
  float skin = 0;

  template <class F>
  [[nodiscard]] Orbit<F> step(const Orbit<F>& orbit, const Vec3<F>& p) const {
    const Vec3<F> folded = clamp(orbit.z, splat(-1.0F), splat(1.0F)) * 2.0F - orbit.z;
    const F scale = factor / clamp(length_squared(folded), square(min_radius), 1.0F);
    const Vec3<F> z = folded * scale + p;
    return {z, orbit.w, length_squared(z), orbit.stretch * abs(scale) + 1.0F};
  }

  template <class F>
  [[nodiscard]] F finish(const Orbit<F>& orbit, const Vec3<F>& p) const {
    const F estimate = (sqrt(orbit.norm_squared) - min_radius) / orbit.stretch;
    return max(estimate - skin, box_distance(abs(p) - splat(half_size)));
  }
};

}  // namespace octaray::sdf
