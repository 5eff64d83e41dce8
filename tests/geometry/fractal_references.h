#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <functional>
#include <numbers>
#include <optional>
#include <utility>
#include <vector>

#include "math/vector.h"

/// Distances to fractals as the textbooks give them, in long doubles. They share nothing with the kernels.
namespace octaray::test::reference {

using Number = long double;
using Place = Vec3<Number>;
using Distance = std::function<Number(const Place&)>;

struct Orbit {
  Place z;
  Number derivative = 1;
};
/// The second argument is what it adds.
using Step = std::function<void(Orbit&, const Orbit&)>;

/// The derivative is that along the radius or, if `is_cautious` and it is greater, that around the axis.
inline Step bulb(Number power, bool is_cautious = true) {
  return [=](Orbit& orbit, const Orbit& added) {
    const auto [x, y, z] = orbit.z;
    const Number radius = length(orbit.z);
    const Number polar = power * std::atan2(std::hypot(x, z), y);
    const Number azimuth = power * std::atan2(x, z);
    const Number around = is_cautious ? abs(std::sin(polar)) / std::hypot(x, z) : 0;
    const Number grown = std::pow(radius, power);
    orbit = {
        Place{std::sin(polar) * std::sin(azimuth), std::cos(polar), std::sin(polar) * std::cos(azimuth)} *
                grown +
            added.z,
        power * grown * std::max(1 / radius, around) * orbit.derivative + added.derivative};
  };
}

inline Step box(Number factor, Number inner, Number outer, Number limit) {
  return [=](Orbit& orbit, const Orbit& added) {
    const Place z =
        each(orbit.z, [&](Number x) { return abs(x) > limit ? std::copysign(2 * limit, x) - x : x; });
    const Number scale = length(z) < outer ? factor * square(outer / std::max(length(z), inner)) : factor;
    orbit = {z * scale + added.z, orbit.derivative * abs(scale) + added.derivative};
  };
}

/// Halves the way to the nearest corner of a tetrahedron, in reverse. Its folds lead to the corner (1, 1, 1).
inline Step sierpinski(Number degrees_about_z) {
  return [turn = std::polar(1.0L, degrees_about_z * std::numbers::pi_v<Number> / 180)](Orbit& orbit,
                                                                                       const Orbit&) {
    auto [x, y, z] = orbit.z;
    for (const auto& [a, b] : {std::pair(&x, &y), std::pair(&x, &z), std::pair(&y, &z)}) {
      if (*a + *b < 0) *a = -std::exchange(*b, -*a);
    }
    const std::complex<Number> turned = turn * std::complex(x, y);
    orbit = {Place{turned.real(), turned.imag(), z} * 2 - splat(1.0L), 2 * orbit.derivative};
  };
}

inline Orbit iterated(const std::vector<Step>& steps, int iterations, Number escape, const Place& p,
                      const std::optional<Place>& julia) {
  Orbit orbit{p};
  for (int i = 0; i < iterations && length(orbit.z) < escape; ++i)
    steps[i % steps.size()](orbit, julia ? Orbit{*julia, 0} : Orbit{p, 1});
  return orbit;
}

inline Number from_potential(Number radius, Number derivative) {
  return std::clamp(radius * std::log(radius) / (2 * derivative), -0.1L, 0.25L);
}

/// For steps of which some raise to a power.
inline Distance by_potential(const std::vector<Step>& steps, int iterations, Number escape,
                             const std::optional<Place>& julia = {}) {
  return [=](const Place& p) {
    const auto [z, derivative] = iterated(steps, iterations, escape, p, julia);
    return from_potential(length(z), derivative);
  };
}

/// Of a Mandelbulb: its estimate from the true derivative, which is taken by differences over each step, and
/// its potential, whose level surfaces have the normals.
struct BulbMeasures {
  Number distance;
  Number potential;
};

inline BulbMeasures measure_bulb(Number power, int iterations, const Place& p,
                                 const std::optional<Place>& julia) {
  constexpr Number nudge = 1e-9L;
  const auto raised = [step = bulb(power)](const Place& z) {
    Orbit orbit{z};
    step(orbit, {});
    return orbit.z;
  };
  const std::array<Place, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  std::array tangents = axes;
  Place z = p;
  Number exponent = 1;
  for (int i = 0; i < iterations && length(z) < 4; ++i, exponent *= power) {
    const Place next = raised(z);
    for (std::size_t k = 0; k < axes.size(); ++k) {
      tangents[k] = (raised(z + normalize(tangents[k]) * nudge) - next) * (length(tangents[k]) / nudge) +
                    (julia ? Place{} : axes[k]);
    }
    z = next + julia.value_or(p);
  }
  return {
      from_potential(length(z), length(Place{length(tangents[0]), length(tangents[1]), length(tangents[2])})),
      std::log(length(z)) / exponent};
}

inline Distance by_last_ball(const std::vector<Step>& steps, int iterations, Number radius,
                             const std::optional<Place>& julia = {}) {
  return [=](const Place& p) {
    const auto [z, derivative] = iterated(steps, iterations, 100, p, julia);
    return (length(z) - radius) / derivative;
  };
}

/// A quaternion is a pair of complex numbers.
inline Distance quaternion_julia(int iterations) {
  return [iterations](const Place& p) {
    using Complex = std::complex<Number>;
    std::pair z{Complex(p.x, p.y), Complex(p.z, 0)};
    const auto radius = [&] { return sqrt(std::norm(z.first) + std::norm(z.second)); };
    Number derivative = 1;
    for (int i = 0; i < iterations && radius() < 16; ++i) {
      derivative *= 2 * radius();
      const auto [a, b] = z;
      z = {a * a - b * std::conj(b) + Complex(-0.2, 0.6), a * b + b * std::conj(a) + Complex(0.2, 0.2)};
    }
    return from_potential(radius(), derivative);
  };
}

inline Distance cube(Number half) {
  return [half](const Place& p) { return std::max({abs(p.x), abs(p.y), abs(p.z)}) - half; };
}

inline Distance ball(const Place& center, Number radius) {
  return [=](const Place& p) { return length(p - center) - radius; };
}

inline Distance sponge(int levels) {
  return [levels](const Place& p) {
    Number result = cube(1)(p);
    Number scale = 1;
    for (int level = 0; level < levels; ++level, scale *= 3) {
      std::array off{p.x, p.y, p.z};
      for (Number& x : off) x = abs(std::remainder(x * scale, 2.0L));
      std::ranges::sort(off);
      result = std::max(result, (1.0L / 3 - off[1]) / scale);
    }
    return result;
  };
}

inline Distance both(const Distance& a, const Distance& b) {
  return [=](const Place& p) { return std::max(a(p), b(p)); };
}

inline Distance either(const Distance& a, const Distance& b, Number smooth = 0) {
  return [=](const Place& p) {
    const Number first = a(p);
    const Number second = b(p);
    const Number h = smooth - abs(first - second);
    return std::min(first, second) - (h > 0 ? h * h / (4 * smooth) : 0);
  };
}

/// Scaled, turned about Y and moved.
inline Distance placed(const Distance& shape, Number scale, Number degrees, const Place& to) {
  return [=, turn = std::polar(1.0L, degrees * std::numbers::pi_v<Number> / 180)](const Place& p) {
    const Place q = (p - to) / scale;
    const std::complex<Number> turned = turn * std::complex(q.x, q.z);
    return shape({turned.real(), q.y, turned.imag()}) * scale;
  };
}

/// How far a ray gets before it is within `tolerance(way)` of the surface, if that is less than `far`.
inline std::optional<Number> march(const Distance& distance, const Place& from, const Place& direction,
                                   Number far, const std::function<Number(Number)>& tolerance) {
  for (Number way = 0; way < far;) {
    const Number gap = distance(from + direction * way);
    if (gap < tolerance(way)) return way;
    way += 0.9L * gap;
  }
  return {};
}

inline Place normal_of(const Distance& distance, const Place& p, Number step) {
  const auto slope = [&](const Place& axis) { return distance(p + axis * step) - distance(p - axis * step); };
  return normalize(Place{slope({1, 0, 0}), slope({0, 1, 0}), slope({0, 0, 1})});
}

}  // namespace octaray::test::reference
