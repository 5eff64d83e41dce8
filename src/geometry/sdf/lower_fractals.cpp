#include "geometry/sdf/lower_fractals.h"

#include <cmath>
#include <numbers>
#include <utility>

#include "math/overloaded.h"
#include "math/spiral.h"

namespace octaray::sdf {
namespace {

constexpr double bulb_escape = 4;
constexpr double quaternion_escape = 16;
/// Folds need a long way out, before the size of an orbit tells its distance.
constexpr double least_fold_escape = 100;
/// The same, over half the side of a box that holds the set.
constexpr double escape_over_half_size = 2.3;

EscapeTime escape_time(int iterations, double escape_radius, const std::optional<Vector>& julia = {}) {
  return {iterations, static_cast<float>(square(escape_radius)), julia};
}

Bounds<double> cube_of(double half_size) { return Bounds<double>::centered(splat(half_size)); }

/// Beyond this radius, a power gains more than adding a constant of this length can take back.
double julia_radius(double power, double constant) {
  constexpr int refinements = 32;
  double radius = 2 + constant;
  for (int i = 0; i < refinements; ++i) radius = std::pow(radius + constant, 1 / power);
  return radius;
}

InBothPrecisions<BoxFormula> box_formula(const auto& box) {
  return InBothPrecisions<BoxFormula>(box.factor, box.min_radius, box.max_radius, box.fold_limit);
}

/// A coordinate that is larger than this only grows.
double half_size_of(const auto& box, const std::optional<Vector>& julia) {
  const double reach = 2 * box.fold_limit;
  if (julia) return (reach * abs(box.factor) + largest(abs(*julia))) / (abs(box.factor) - 1);
  return box.factor < 0 ? reach : reach * (box.factor + 1) / (box.factor - 1);
}

double fold_escape(double half_size) { return max(least_fold_escape, escape_over_half_size * half_size); }

/// A kaleidoscope with its defaults filled in. Its set lies no farther from the origin than its corner.
struct Kaleidoscope {
  std::vector<FoldingPlane<double>> mirrors;
  double factor;
  Vector corner;
};

Kaleidoscope usual_kaleidoscope(Symmetry symmetry) {
  using std::numbers::phi;
  const auto facing = [](const Vector& way, bool folds_axes = false) {
    return FoldingPlane<double>{normalize(way), 0, folds_axes};
  };
  if (symmetry == Symmetry::tetrahedron)
    return {{facing({1, 1, 0}), facing({1, 0, 1}), facing({0, 1, 1})}, 2, {1, 1, 1}};
  if (symmetry == Symmetry::icosahedron) {
    // Three rounds bring any point between this mirror and those of X and Y.
    const FoldingPlane<double> slanted = facing({-phi, -1, 1 / phi}, /*folds_axes=*/true);
    return {{slanted, slanted, slanted}, square(phi), normalize(Vector{0, 1, phi})};
  }
  // These sort the coordinates by their size.
  const std::vector cubic{facing({1, -1, 0}, /*folds_axes=*/true), facing({1, 0, -1}), facing({0, 1, -1})};
  return symmetry == Symmetry::octahedron ? Kaleidoscope{cubic, 2, {1, 0, 0}}
                                          : Kaleidoscope{cubic, 3, {1, 1, 1}};
}

Kaleidoscope kaleidoscope_of(const formula::Kifs& kifs) {
  Kaleidoscope own = usual_kaleidoscope(kifs.symmetry);
  own.factor = kifs.factor.value_or(own.factor);
  own.corner = kifs.corner.value_or(own.corner);
  // One more mirror puts a copy half way along each edge.
  if (kifs.symmetry == Symmetry::sponge)
    own.mirrors.push_back({{0, 0, 1}, own.corner.z * (own.factor - 1) / (2 * own.factor)});
  return own;
}

/// With no bounds yet.
Hybrid hybrid_of(const shape::Hybrid& hybrid) {
  // A power of the escape radius must stay below this, and yet folds must get their chance to bring it back.
  constexpr double greatest_orbit = 1e9;
  constexpr double widest_bulb_escape = 10;
  auto sequence = std::make_shared<Hybrid::Sequence>();
  double last_radius = 0;
  double greatest_power = 0;
  double escape = least_fold_escape;
  std::vector<std::uint8_t> round;
  for (const Formula& entry : hybrid.formulas) {
    round.insert(round.end(), static_cast<std::size_t>(entry.count),
                 static_cast<std::uint8_t>(sequence->formulas.size()));
    std::visit(Overloaded{[&](const formula::Mandelbulb& bulb) {
                            sequence->formulas.emplace_back(InBothPrecisions<BulbFormula>(bulb.power));
                            greatest_power = max(greatest_power, bulb.power);
                          },
                          [&](const formula::Mandelbox& box) {
                            sequence->formulas.emplace_back(box_formula(box));
                            last_radius = max(last_radius, box.min_radius);
                            escape = max(escape, fold_escape(half_size_of(box, hybrid.julia)));
                          },
                          [&](const formula::Kifs& kifs) {
                            const auto [mirrors, factor, corner] = kaleidoscope_of(kifs);
                            const Transform similarity = translation(corner * (1 - factor)) *
                                                         scaling(splat(factor)) * rotation(kifs.turn);
                            sequence->formulas.emplace_back(
                                InBothPrecisions<KifsFormula>(mirrors, similarity, factor));
                            last_radius = max(last_radius, length(corner));
                          }},
               entry.form);
    if (std::ssize(round) >= hybrid.iterations) break;
  }
  for (std::size_t i = 0; std::cmp_less(i, hybrid.iterations); ++i)
    sequence->turns.push_back(round[i % round.size()]);
  if (greatest_power > 0) {
    escape = clamp(std::pow(greatest_orbit, 1 / greatest_power), bulb_escape, widest_bulb_escape);
  } else {
    sequence->last_radius = last_radius;
  }
  return {escape_time(hybrid.iterations, escape, hybrid.julia), sequence,
          Bounds<float>::centered(splat(unlimited))};
}

/// Closes in from all round, and stops each line where it comes near the set.
Bounds<double> sampled_bounds(const Hybrid& hybrid, SampleField sample) {
  constexpr int lines = 1024;
  // Of a line's distance from the origin: about the gap to its neighbours, so no tip slips between them.
  constexpr float near_share = 0.08F;
  constexpr float least_radius = 0.01F;
  constexpr double margin_share = 0.03;
  FieldCode field{.nodes = {{.kernel = hybrid}}, .whole = {.code = {0}}, .depth = 1};
  std::vector<Vec3<float>> points;
  points.reserve(lines);
  for (int line = 0; line < lines; ++line)
    points.push_back(cast<float>(spiral_direction(line, lines)) * sqrt(hybrid.escape_squared));
  Bounds<double> bounds;
  while (!points.empty() && length(points.front()) > least_radius) {
    std::vector<Vec3<float>> next;
    for (std::size_t i = 0; const FieldSample& at : sample(field, points)) {
      const Vec3<float> point = points[i++];
      if (at.value > near_share * length(point) * length(at.gradient)) {
        next.push_back(point * (1 - near_share));
      } else {
        bounds.include(cast<double>(point));
      }
    }
    points = std::move(next);
  }
  return bounds.empty() ? bounds : bounds.grown(margin_share * largest(bounds.size()));
}

Primitive within(Hybrid hybrid, const Bounds<double>& bounds) {
  hybrid.bounds = cast<float>(bounds);
  return {hybrid, bounds};
}

}  // namespace

Primitive lower(const shape::Mandelbulb& bulb) {
  const auto radius =
      static_cast<float>(bulb.julia ? room_for_rounding * julia_radius(bulb.power, length(*bulb.julia))
                                    : std::pow(2.0, 1 / (bulb.power - 1)));
  return {Mandelbulb{{escape_time(bulb.iterations, max(bulb_escape, double{radius}), bulb.julia), radius},
                     InBothPrecisions<BulbFormula>(bulb.power)},
          cube_of(radius)};
}

Primitive lower(const shape::Mandelbox& box) {
  const double half_size = half_size_of(box, box.julia);
  return {Mandelbox{escape_time(box.iterations, fold_escape(half_size), box.julia), half_size, box.min_radius,
                    box_formula(box)},
          cube_of(half_size)};
}

Primitive lower(const shape::Menger& sponge) {
  return {.kernel = Menger{sponge.iterations},
          .bounds = cube_of(1),
          .frame = scaling(splat(sponge.size / 2)),
          .finest_detail = std::pow(3.0, -sponge.iterations)};
}

Primitive lower(const shape::Julia& julia) {
  const auto radius = static_cast<float>(0.5 + sqrt(0.25 + length(julia.real, length(julia.imaginary))));
  return {Julia{{escape_time(julia.iterations, quaternion_escape), radius},
                InBothPrecisions<QuaternionFormula>(julia.real, julia.imaginary)},
          cube_of(radius)};
}

Primitive lower(const shape::Kifs& kifs) {
  const formula::Kifs& only = kifs;
  return within(hybrid_of({{{only}}, kifs.iterations}),
                cube_of(room_for_rounding * length(kaleidoscope_of(kifs).corner)));
}

Primitive lower(const shape::Hybrid& hybrid, SampleField sample) {
  const Hybrid kernel = hybrid_of(hybrid);
  Primitive primitive = within(kernel, sampled_bounds(kernel, sample));
  // The estimate for a power does not foresee that a fold may bring a far orbit back.
  constexpr double overstatement = 2;
  if (!kernel.sequence->last_radius) primitive.lipschitz = overstatement;
  return primitive;
}

}  // namespace octaray::sdf
