#include "geometry/sdf/freeform/tube.h"

namespace octaray::sdf {
namespace {

/// A piece is halved until its inner control points are within this share of its length of where those of a
/// straight one would be. It then turns by less than about 25 degrees.
constexpr double most_bow = 0.075;
constexpr int most_halvings = 6;

struct Knot {
  Vector center;
  double radius;
};

Knot between(const Knot& a, const Knot& b) {
  return {mix(a.center, b.center, 0.5), mix(a.radius, b.radius, 0.5)};
}

/// Bézier's control points.
using Cubic = std::array<Knot, 4>;

Primitive piece_of(const Cubic& cubic) {
  const auto& [a, b, c, d] = cubic;
  const auto factors = [](auto p0, auto p1, auto p2, auto p3) {
    return std::array{(p1 - p0) * 3.0, (p2 - p1 * 2.0 + p0) * 3.0, p3 - p0 + (p1 - p2) * 3.0};
  };
  const auto [c1, c2, c3] = factors(a.center, b.center, c.center, d.center);
  const auto [r1, r2, r3] = factors(a.radius, b.radius, c.radius, d.radius);
  const Vec3<float> radii = cast<float>(Vector{r1, r2, r3});
  Bounds<double> bounds;
  for (const Knot& knot : cubic)
    bounds.include(Bounds<double>::around(knot.center - a.center, splat(knot.radius)));
  return {.kernel = TubePiece{{cast<float>(c1), cast<float>(c2), cast<float>(c3)},
                              {static_cast<float>(a.radius), radii.x, radii.y, radii.z}},
          .bounds = bounds,
          .frame = translation(a.center),
          .lipschitz = TubePiece::lipschitz,
          .volume =
              pi * square(max(a.radius, d.radius)) * (length(d.center - a.center) + max(a.radius, d.radius))};
}

void add_pieces(const Cubic& cubic, int halvings, std::vector<Primitive>& pieces) {
  const auto& [a, b, c, d] = cubic;
  const auto bow = [&](const Knot& inner, double share) {
    return length(inner.center - mix(a.center, d.center, share)) +
           abs(inner.radius - mix(a.radius, d.radius, share));
  };
  if (halvings == most_halvings ||
      max(bow(b, 1.0 / 3), bow(c, 2.0 / 3)) <= most_bow * length(d.center - a.center))
    return pieces.push_back(piece_of(cubic));
  const Knot left = between(between(a, b), between(b, c));
  const Knot right = between(between(b, c), between(c, d));
  add_pieces({a, between(a, b), left, between(left, right)}, halvings + 1, pieces);
  add_pieces({between(left, right), right, between(c, d), d}, halvings + 1, pieces);
}

/// The control point next to `own` on the way to `next`. At an end or a corner, `last` is at `own`.
Knot handle(const Knot& last, const Knot& own, const Knot& next) {
  const double before = std::sqrt(length(own.center - last.center));
  const double after = std::sqrt(length(next.center - own.center));
  if (before == 0) return {mix(own.center, next.center, 1.0 / 3), mix(own.radius, next.radius, 1.0 / 3)};
  const Vector velocity =
      ((own.center - last.center) * (after / before) + (next.center - own.center) * (before / after)) /
      (before + after);
  // The harmonic mean keeps the radius between those of the points.
  const double growth_before = (own.radius - last.radius) / before;
  const double growth_after = (next.radius - own.radius) / after;
  const double growth = growth_before * growth_after > 0 ? 2 / (1 / growth_before + 1 / growth_after) : 0;
  return {own.center + velocity * (after / 3), own.radius + growth * after / 3};
}

}  // namespace

std::vector<Primitive> tube_pieces(const shape::Tube& tube) {
  auto count = std::ssize(tube.points);
  // People often end a closed curve with its first point again.
  if (tube.closed && tube.points.front() == tube.points.back()) --count;
  const auto knot = [&](std::ptrdiff_t number) {
    const auto index = static_cast<std::size_t>(
        tube.closed ? (number + count) % count : std::clamp<std::ptrdiff_t>(number, 0, count - 1));
    return Knot{tube.points[index], tube.radii.empty() ? tube.radius : tube.radii[index]};
  };
  std::vector<Primitive> pieces;
  for (std::ptrdiff_t i = 0; i < count; ++i) {
    const Knot from = knot(i);
    const Knot to = knot(i + 1);
    if (from.center != to.center)
      add_pieces({from, handle(knot(i - 1), from, to), handle(knot(i + 2), to, from), to}, 0, pieces);
  }
  if (pieces.empty()) pieces.push_back(piece_of({knot(0), knot(0), knot(0), knot(0)}));
  return pieces;
}

}  // namespace octaray::sdf
