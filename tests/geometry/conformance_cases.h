#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <functional>
#include <string>
#include <vector>

#include "geometry/fractal_references.h"
#include "math/affine.h"

/// Every kind of node, beside a description of its solid that shares nothing with its kernel.
namespace octaray::test {

struct ConformanceCase {
  enum Promise { exact_outside, bound, estimate };
  std::string yaml;
  Promise promise;
  std::function<bool(const Vector&)> contains;  ///< Null for noise, which has no closed form.
};

namespace solid {

inline bool in_box(const Vector& p, const Vector& half) { return largest(abs(p) - half) < 0; }
inline double to_box(const Vector& p, const Vector& half) { return length(p - clamp(p, -half, half)); }
inline double radial(const Vector& p) { return std::hypot(p.x, p.z); }

/// The least of a convex function on 0 to 1.
inline double least(const std::function<double(double)>& f) {
  double low = 0;
  double high = 1;
  while (high - low > 1e-7)
    f(mix(low, high, 0.4)) < f(mix(low, high, 0.6)) ? high = mix(low, high, 0.6) : low = mix(low, high, 0.4);
  return f(low);
}

inline double smooth_min(double a, double b, double k) {
  return min(a, b) - square(max(k - abs(a - b), 0.0)) / (4 * k);
}
inline double ball_a(const Vector& p) { return length(p - Vector{0.4, 0, 0}) - 0.6; }
inline double ball_b(const Vector& p) { return length(p - Vector{-0.3, 0.2, 0}) - 0.5; }
inline bool in_brick(const Vector& p) { return in_box(p - Vector{0.3, 0, 0}, {0.6, 0.4, 0.2}); }
inline bool in_ell(double x, double y) {
  return x > 0 && y > -0.5 && ((x < 1 && y < 0) || (x < 0.4 && y < 0.8));
}

inline bool in_copies(const Vector& p, int reach, double spacing, double first) {
  for (int i = 0; i <= reach; ++i) {
    for (int j = -4; j <= 4; ++j) {
      if (in_brick(p - Vector{first + i * spacing, 0, 0.9 * j})) return true;
    }
  }
  return false;
}

inline bool in_menger(Vector p) {
  if (!in_box(p, splat(1.0))) return false;
  p = (p + splat(1.0)) * 0.5;
  for (int level = 0; level < 3; ++level, p = each(p * 3.0, [](double x) { return x - std::floor(x); })) {
    if (sum(each(p, [](double x) { return std::floor(3 * x) == 1 ? 1 : 0; })) >= 2) return false;
  }
  return true;
}

inline bool in_mandelbulb(const Vector& p, double power) {
  Vector z = p;
  for (int i = 0; i < 4 && length(z) < 4; ++i) {
    const double polar = power * std::acos(z.y / length(z));
    const double azimuth = power * std::atan2(z.x, z.z);
    z = Vector{std::sin(polar) * std::sin(azimuth), std::cos(polar), std::sin(polar) * std::cos(azimuth)} *
            std::pow(length(z), power) +
        p;
  }
  return length(z) < 1;
}

/// A quaternion is a pair of complex numbers.
inline bool in_julia(const Vector& p) {
  using Complex = std::complex<double>;
  std::pair z{Complex(p.x, p.y), Complex(p.z, 0)};
  for (int i = 0; i < 6; ++i) {
    const auto [a, b] = z;
    z = {a * a - b * std::conj(b) + Complex(-0.2, 0.6), a * b + b * std::conj(a) + Complex(0.2, 0.2)};
  }
  return std::norm(z.first) + std::norm(z.second) < 1;
}

inline bool in_mandelbox(const Vector& p) {
  Vector z = p;
  for (int i = 0; i < 3; ++i) {
    z = each(z, [](double x) { return abs(x) > 1 ? std::copysign(2.0, x) - x : x; });
    if (length(z) < 1) z = z / max(length_squared(z), 0.25);
    z = z * -1.5 + p;
  }
  return length(z) < 0.5 && in_box(p, splat(2.0));
}

inline auto below_zero(const reference::Distance& distance) {
  return [distance](const Vector& p) { return distance(cast<reference::Number>(p)) < 0; };
}

/// Each level has a smaller copy about each of the `corners`, and the last is a ball through them.
inline bool in_copies_about(const std::vector<Vector>& corners, double factor, int levels, const Vector& p) {
  if (length(p) >= length(corners.front())) return false;
  return levels == 0 || std::ranges::any_of(corners, [&](const Vector& corner) {
           return in_copies_about(corners, factor, levels - 1, (p - corner) * factor + corner);
         });
}

/// With every sign, and every cyclic order, of their coordinates.
inline std::vector<Vector> all_round(const std::vector<Vector>& points) {
  std::vector<Vector> all;
  for (const Vector& point : points) {
    for (int signs = 0; signs < 8; ++signs) {
      const auto [x, y, z] =
          point * each(Vec3{1, 2, 4}, [&](int bit) { return (signs & bit) != 0 ? -1.0 : 1.0; });
      all.insert(all.end(), {{x, y, z}, {y, z, x}, {z, x, y}});
    }
  }
  return all;
}

}  // namespace solid

inline std::vector<ConformanceCase> primitive_cases() {
  using namespace solid;
  using enum ConformanceCase::Promise;
  using P = const Vector&;
  const Vector from{-0.5, -0.3, 0.1};
  const Vector to{0.4, 0.6, -0.2};
  const std::string ends = "from: [-0.5, -0.3, 0.1], to: [0.4, 0.6, -0.2]";
  const std::string ell =
      "{type: polygon, points: [[0, -0.5], [1, -0.5], [1, 0], [0.4, 0], [0.4, 0.8], [0, 0.8]]}";
  // A star with enough corners for runs of them to be skipped.
  const auto corner = [](double number) {
    return std::polar(std::fmod(number, 2) == 0 ? 1 : 0.8, radians(6 * number + 1));
  };
  std::string star = "{type: polygon, points: [";
  for (int i = 0; i < 60; ++i) star += fmt::format("[{:.7f}, {:.7f}], ", corner(i).real(), corner(i).imag());
  const auto in_star = [=](const std::complex<double>& p) {
    const double before = std::floor((std::arg(p) - radians(1)) / radians(6));
    return ((p - corner(before)) / (corner(before + 1) - corner(before))).imag() > 0;
  };
  return {
      {"type: extrude, profile: " + star + "]}", exact_outside,
       [=](P p) { return in_star({p.x, p.y}) && abs(p.z) < 0.5; }},
      {"type: revolve, profile: " + star + "]}", bound, [=](P p) { return in_star({radial(p), p.y}); }},
      {"type: sphere, radius: 0.7, center: [0.1, 0.2, 0.3]", exact_outside,
       [](P p) { return length(p - Vector{0.1, 0.2, 0.3}) < 0.7; }},
      {"type: plane, point: [0, 0.2, 0], normal: [1, 2, 0]", exact_outside,
       [](P p) { return p.x + 2 * (p.y - 0.2) < 0; }},
      {"type: ellipsoid, radii: [1.2, 0.2, 0.6]", exact_outside,
       [](P p) { return length(p / Vector{1.2, 0.2, 0.6}) < 1; }},
      {"type: box, size: [2, 1, 0.6], rounding: 0.1", exact_outside,
       [](P p) { return to_box(p, {0.9, 0.4, 0.2}) < 0.1; }},
      {"type: box_frame, size: [2, 1.6, 1.2], thickness: 0.3", exact_outside,
       [](P p) {
         return in_box(p, {1, 0.8, 0.6}) &&
                sum(each(abs(p) - Vector{0.7, 0.5, 0.3}, [](double x) { return x > 0 ? 1 : 0; })) >= 2;
       }},
      {"type: torus, major_radius: 0.8, minor_radius: 0.3", exact_outside,
       [](P p) { return std::hypot(radial(p) - 0.8, p.y) < 0.3; }},
      {"type: capped_torus, major_radius: 0.8, minor_radius: 0.3, angle: 200", exact_outside,
       [](P p) {
         const double angle = clamp(std::atan2(p.x, p.z), radians(-100), radians(100));
         return length(p - Vector{std::sin(angle), 0, std::cos(angle)} * 0.8) < 0.3;
       }},
      {"type: link, major_radius: 0.5, minor_radius: 0.2, length: 1", exact_outside,
       [](P p) { return std::hypot(to_box({p.x, 0, p.z}, {0.5, 0, 0}) - 0.5, p.y) < 0.2; }},
      {"type: capsule, radius: 0.3, " + ends, exact_outside,
       [=](P p) { return least([&](double s) { return length(p - mix(from, to, s)); }) < 0.3; }},
      {"type: capsule, radius: 0.5, from: [0, 0, 0], to: [0, 0, 0]", exact_outside,
       [](P p) { return length(p) < 0.5; }},
      {"type: round_cone, from_radius: 0.6, to_radius: 0.1, " + ends, exact_outside,
       [=](P p) {
         return least([&](double s) { return length(p - mix(from, to, s)) - mix(0.6, 0.1, s); }) < 0;
       }},
      {"type: cylinder, radius: 0.7, height: 1.2, rounding: 0.1", exact_outside,
       [](P p) { return to_box({radial(p), p.y, 0}, {0.6, 0.5, 0}) < 0.1; }},
      {"type: cone, radius: 0.9, height: 1.6", exact_outside,
       [](P p) { return p.y > -0.8 && radial(p) < 0.9 * (0.8 - p.y) / 1.6; }},
      {"type: prism, sides: 4, radius: 1, height: 0.8", exact_outside,
       [](P p) { return abs(p.x) + abs(p.z) < 1 && abs(p.y) < 0.4; }},
      {"type: octahedron, radius: 1.1", exact_outside, [](P p) { return sum(abs(p)) < 1.1; }},
      {"type: pyramid, base: 1.6, height: 1.2", exact_outside,
       [](P p) { return p.y > -0.6 && max(abs(p.x), abs(p.z)) < 0.8 * (0.6 - p.y) / 1.2; }},
      {"type: gyroid, period: 2, thickness: 0.2", bound,
       [](P p) {
         const Vector a = p * std::numbers::pi;
         return abs(std::sin(a.x) * std::cos(a.y) + std::sin(a.y) * std::cos(a.z) +
                    std::sin(a.z) * std::cos(a.x)) < 0.15 * std::numbers::pi;
       }},
      {"type: extrude, depth: 0.8, profile: " + ell, exact_outside,
       [](P p) { return in_ell(p.x, p.y) && abs(p.z) < 0.4; }},
      {"type: extrude, profile: {type: rectangle, size: [2, 1], center: [0.2, 0.3]}", exact_outside,
       [](P p) { return in_box(p - Vector{0.2, 0.3, 0}, {1, 0.5, 0.5}); }},
      {"type: revolve, profile: " + ell, exact_outside, [](P p) { return in_ell(radial(p), p.y); }},
      {"type: revolve, profile: {type: circle, radius: 0.4, center: [0.7, 0.1]}", exact_outside,
       [](P p) { return std::hypot(radial(p) - 0.7, p.y - 0.1) < 0.4; }},
      {"type: glsl, code: 'float map(vec3 p) { return dot(p, p) - 0.64; }'", estimate,
       [](P p) { return length(p) < 0.8; }},
      {"type: menger, iterations: 3", bound, in_menger},
      {"type: mandelbulb, iterations: 4", estimate, [](P p) { return in_mandelbulb(p, 8); }},
      {"type: mandelbulb, iterations: 4, power: 5", estimate, [](P p) { return in_mandelbulb(p, 5); }},
      {"type: mandelbulb, iterations: 4, power: 6.5", estimate, [](P p) { return in_mandelbulb(p, 6.5); }},
      {"type: julia, iterations: 6", estimate, in_julia},
      {"type: mandelbox, iterations: 3", estimate, in_mandelbox},
      {"type: mandelbulb, iterations: 4, julia: [0.3, -0.5, 0.2]", estimate,
       below_zero(reference::by_potential({reference::bulb(8)}, 4, 4, reference::Place{0.3, -0.5, 0.2}))},
      {"type: mandelbox, iterations: 2, factor: 2, max_radius: 0.8, fold_limit: 0.4, julia: [0.1, 0.2, 0]",
       estimate,
       below_zero(reference::by_last_ball({reference::box(2, 0.5, 0.8, 0.4)}, 2, 0.5,
                                          reference::Place{0.1, 0.2, 0}))},
      {"type: kifs, iterations: 3, turn: [0, 0, 20]", estimate,
       below_zero(reference::by_last_ball({reference::sierpinski(20)}, 3, std::sqrt(3.0)))},
      {"type: kifs, iterations: 2, symmetry: octahedron", estimate,
       [corners = all_round({{1, 0, 0}})](P p) { return in_copies_about(corners, 2, 2, p); }},
      {"type: kifs, iterations: 2, symmetry: icosahedron", estimate,
       [corners = all_round({normalize(Vector{0, 1, std::numbers::phi})})](P p) {
         return in_copies_about(corners, square(std::numbers::phi), 2, p);
       }},
      {"type: kifs, iterations: 2, symmetry: sponge", estimate,
       [corners = all_round({{1, 1, 1}, {1, 1, 0}})](P p) { return in_copies_about(corners, 3, 2, p); }},
      {"type: hybrid, iterations: 4, formulas: [{type: mandelbulb, power: 3, count: 2}, {type: mandelbox}]",
       estimate,
       below_zero(reference::by_potential(
           {reference::bulb(3), reference::bulb(3), reference::box(-1.5, 0.5, 1, 1)}, 4, 10))},
  };
}

/// Those that have no `contains` here are compared with true distances in freeform_test.cpp.
inline std::vector<ConformanceCase> freeform_cases() {
  using enum ConformanceCase::Promise;
  using P = const Vector&;
  return {
      {"type: mesh, cell: 0.02, center: [0, -1, 0], file: " OCTARAY_SOURCE_DIR "/scenes/rook.obj", bound,
       nullptr},
      {"type: grid, file: " OCTARAY_SOURCE_DIR "/scenes/ring.vdb", bound, nullptr},
      {"type: text, text: HILT, depth: 0.6, rounding: 0.02", bound, nullptr},
      {"type: extrude, profile: {type: svg, width: 2, file: " OCTARAY_SOURCE_DIR "/scenes/cup.svg}", bound,
       nullptr},
      {"type: extrude, rounding: 0.2, profile: {type: rectangle, size: [2, 1]}", exact_outside,
       [](P p) { return solid::to_box(p, {0.8, 0.3, 0.3}) < 0.2; }},
      {"type: heightmap, octaves: 3, base: 0.5", bound, nullptr},
      {"type: tube, points: [[-1, 0, 0], [0, 1, 0.5], [0.3, -0.5, 0], [1, 0, -1]], radii: [0.3, 0.1, 0.2, 0]",
       bound, nullptr},
      {"type: tube, points: [[-1, 0, 0], [1, 0, 0]], radii: [0.5, 0.1]", exact_outside,
       [](P p) {
         return solid::least(
                    [&](double t) { return length(p - Vector{2 * t - 1, 0, 0}) - mix(0.5, 0.1, t); }) < 0;
       }},
  };
}

inline std::vector<ConformanceCase> operator_cases() {
  using namespace solid;
  using enum ConformanceCase::Promise;
  using P = const Vector&;
  const std::string balls =
      "of: [{type: sphere, center: [0.4, 0, 0], radius: 0.6}, {type: sphere, center: [-0.3, 0.2, 0], radius: "
      "0.5}]";
  const std::string brick = "of: {type: box, size: [1.2, 0.8, 0.4], center: [0.3, 0, 0]}";
  return {
      {"type: union, " + balls, exact_outside, [](P p) { return ball_a(p) < 0 || ball_b(p) < 0; }},
      {"type: union, smooth: 0.6, " + balls, bound,
       [](P p) { return smooth_min(ball_a(p), ball_b(p), 0.6) < 0; }},
      {"type: union, chamfer: 0.4, " + balls, bound,
       [](P p) { return min(ball_a(p), ball_b(p)) < 0 || ball_a(p) + ball_b(p) < 0.4; }},
      {"type: intersection, smooth: 0.1, " + balls, bound,
       [](P p) { return smooth_min(-ball_a(p), -ball_b(p), 0.1) > 0; }},
      {"type: difference, smooth: 0.3, " + balls, bound,
       [](P p) { return smooth_min(-ball_a(p), ball_b(p), 0.3) > 0; }},
      {"type: difference, chamfer: 0.2, " + balls, bound,
       [](P p) { return ball_a(p) < 0 && ball_b(p) > 0 && ball_b(p) - ball_a(p) > 0.2; }},
      {"type: difference, of: [{type: sphere}, {type: round, of: {type: difference, " + balls + "}}]", bound,
       [](P p) { return length(p) < 1 && max(ball_a(p), -ball_b(p)) > 0.1; }},
      {"type: union, smooth: 0.6, scale: [2, 0.7, -1], rotate: [90, 90, 0], translate: [0.1, 0, 0], " + balls,
       bound,
       [](P p) {
         const Vector q{-p.z / 2, (p.x - 0.1) / 0.7, p.y};
         return smooth_min(ball_a(q), ball_b(q), 0.6) < 0;
       }},
      {"type: morph, amount: 0.3, " + balls, bound,
       [](P p) { return 0.7 * ball_a(p) + 0.3 * ball_b(p) < 0; }},
      {"type: round, radius: 0.2, scale: 1.5, " + brick, exact_outside,
       [](P p) { return to_box(p / 1.5 - Vector{0.3, 0, 0}, {0.6, 0.4, 0.2}) < 0.2; }},
      {"type: round, radius: 0.3, of: {type: box, scale: [2, 0.2, -1], center: [0, 0, 0.2]}", exact_outside,
       [](P p) { return to_box(p + Vector{0, 0, 0.2}, {1, 0.1, 0.5}) < 0.3; }},
      {"type: shell, thickness: 0.2, of: {type: sphere}", exact_outside,
       [](P p) { return abs(length(p) - 1) < 0.1; }},
      {"type: displace, amplitude: 0.3, frequency: 3, octaves: 2, of: {type: sphere}", bound, nullptr},
      {"type: shell, thickness: 0.2, of: {type: displace, amplitude: 0.3, frequency: 3, of: {type: sphere}}",
       bound, nullptr},
      {"type: elongate, by: [1, 0, 0.4], of: {type: sphere, radius: 0.5}", exact_outside,
       [](P p) { return to_box(p, {0.5, 0, 0.2}) < 0.5; }},
      {"type: mirror, axes: xz, " + brick, bound, [](P p) { return in_box(p, {0.9, 0.4, 0.2}); }},
      {"type: repeat, spacing: [2, 0, 0.9], " + brick, bound, [](P p) { return in_copies(p, 4, 2, -4); }},
      {"type: repeat, spacing: [0.7, 0, 0.9], count: [4, 1, 0], " + brick, bound,
       [](P p) { return in_copies(p, 3, 0.7, -1.05); }},
      {"type: repeat, spacing: [0.7, 0, 0.9], count: [4, 1, 9], " + brick, bound,
       [](P p) { return in_copies(p, 3, 0.7, -1.05); }},
      {"type: polar_repeat, count: 3, " + brick, exact_outside,
       [](P p) {
         return in_brick(p) || in_brick(rotation({0, 120, 0}).point(p)) ||
                in_brick(rotation({0, 240, 0}).point(p));
       }},
      {"type: twist, rate: 200, " + brick, bound,
       [](P p) { return in_brick(rotation({0, -200 * p.y, 0}).point(p)); }},
      {"type: bend, rate: 50, " + brick, bound,
       [](P p) { return in_brick(rotation({0, 0, 50 * p.x}).point(p)); }},
      {"type: use, shape: named, translate: [0.5, 0, 0]", exact_outside,
       [](P p) { return length(p - Vector{0.5, 0, 0}) < 1; }},
  };
}

}  // namespace octaray::test
