#include "geometry/sdf/polygon.h"

namespace octaray::sdf {
namespace {

/// In radians. Two sides of a curve meet at less than this.
constexpr double sharpest_curve = radians(25);
constexpr double least_share_of_chord = 0.25;
/// So few sides are one run.
constexpr double most_unsplit_sides = 32;

Polygon::Side side_between(const Vector& start, const Vector& end) {
  const Vec3<float> from = cast<float>(start);
  const Vec3<float> span = cast<float>(end - start);
  return {{{from.x, from.y}, {span.x, span.y}}, static_cast<float>(end.y)};
}

/// The tangent of the angle from `own` to the curve where it meets `other`, or 0 at a corner. Sides of about
/// the same length share the turn as chords of a circle do. A far longer one is a line, and stays straight.
float turn_towards(const Vector& own, const Vector& other) {
  const double angle = std::atan2(cross(own, other).z, dot(own, other));
  const double share = length(own) / (length(own) + length(other));
  const bool are_alike = min(share, 1 - share) > least_share_of_chord;
  return abs(angle) < sharpest_curve ? static_cast<float>(std::tan(angle * (are_alike ? share : 1 - share)))
                                     : 0;
}

class PolygonBuilder {
 public:
  /// Where it is to be revolved, sides on or behind the axis are no part of the surface.
  PolygonBuilder(const Outlines& outlines, bool is_revolved) {
    double sides = 0;
    for (const Drawing::Contour& contour : outlines.contours) sides += static_cast<double>(contour.size());
    run_sides_ = sides < most_unsplit_sides ? sides : std::sqrt(sides) / 2 + 4;
    for (const Drawing::Contour& contour : outlines.contours) {
      const auto corner = [&](std::size_t number) {
        const auto [x, y] = contour[number % contour.size()];
        return Vector{x * outlines.scale + outlines.offset.x, y * outlines.scale + outlines.offset.y, 0};
      };
      for (std::size_t i = contour.size() - 1; i < 2 * contour.size() - 1; ++i) {
        const Vector span = corner(i + 1) - corner(i);
        bounds.include(corner(i));
        if (span == Vector{} || (is_revolved && max(corner(i).x, corner(i + 1).x) <= 0)) continue;
        Polygon::Side& side = add_side(corner(i), corner(i + 1));
        if (outlines.are_curves)
          side.turns = {turn_towards(span, corner(i) - corner(i - 1)),
                        turn_towards(span, corner(i + 2) - corner(i + 1))};
        shortest_side_ = min(shortest_side_, length(span));
      }
    }
    end_run();
  }

  [[nodiscard]] Polygon polygon() const { return {runs_}; }

  [[nodiscard]] Primitive completed(Primitive primitive) const {
    primitive.finest_detail = shortest_side_;
    // Few runs are near any one point, and the rest are passed over.
    primitive.extra_cost = static_cast<int>(
        min(static_cast<double>(sides_), 3 * run_sides_ + static_cast<double>(runs_->size())) * 2 / 3);
    return primitive;
  }

  Bounds<double> bounds;

 private:
  Polygon::Side& add_side(const Vector& start, const Vector& end) {
    if (start != run_end_ || static_cast<double>(run_.size()) >= run_sides_) end_run();
    if (run_.empty()) {
      run_start_ = start;
      run_bounds_ = {start, start};
    }
    run_bounds_.include(run_end_ = end);
    ++sides_;
    return run_.emplace_back(side_between(start, end));
  }

  void end_run() {
    if (run_.empty()) return;
    const Vec3<float> center = cast<float>(run_bounds_.center());
    runs_->push_back({std::exchange(run_, {}),
                      side_between(run_start_, run_end_),
                      {center.x, center.y},
                      static_cast<float>(0.5 * room_for_rounding * length(run_bounds_.size()))});
  }

  std::shared_ptr<std::vector<Polygon::Run>> runs_ = std::make_shared<std::vector<Polygon::Run>>();
  double run_sides_;
  std::size_t sides_ = 0;
  double shortest_side_ = infinity;
  std::vector<Polygon::Side> run_;
  Vector run_start_{};
  Vector run_end_{};
  Bounds<double> run_bounds_;
};

}  // namespace

Primitive extruded(const Outlines& outlines, double depth, double rounding) {
  const PolygonBuilder flat(outlines, false);
  const Vector half_depth{0, 0, depth / 2};
  return flat.completed(
      {.kernel = ExtrudedPolygon{flat.polygon(), static_cast<float>(depth / 2), static_cast<float>(rounding)},
       .bounds = {flat.bounds.low - half_depth, flat.bounds.high + half_depth},
       .is_prism_along = {false, false, rounding == 0}});
}

Primitive revolved(const Outlines& outlines) {
  const PolygonBuilder flat(outlines, true);
  return flat.completed({Revolved<Polygon>{flat.polygon()}, turned_about_y(flat.bounds)});
}

Bounds<double> turned_about_y(const Bounds<double>& flat) {
  const double radius = max(flat.high.x, 0.0);
  return {{-radius, flat.low.y, -radius}, {radius, flat.high.y, radius}};
}

}  // namespace octaray::sdf
