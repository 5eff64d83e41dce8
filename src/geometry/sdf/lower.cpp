#include "geometry/sdf/lower.h"

#include <cmath>

#include "geometry/sdf/polygon.h"
#include "math/overloaded.h"

namespace octaray::sdf {
namespace {

using Box = Bounds<double>;
using Points = std::vector<Vec2<double>>;

float single(double value) { return static_cast<float>(value); }
Vec2<float> single(const Vec2<double>& v) { return {single(v.x), single(v.y)}; }

Primitive convex(Primitive primitive) {
  primitive.convex = true;
  primitive.finest_detail = infinity;
  return primitive;
}

Primitive placed(Primitive primitive, const Transform& frame) {
  primitive.frame = frame;
  return primitive;
}

Transform along(const shape::Segment& segment) {
  return translation(segment.from) * aim_y(segment.to - segment.from);
}

Primitive solid_slab(const Vector& inner_half, double corner_radius, double rounding) {
  Primitive slab =
      convex({Slab<float>{cast<float>(inner_half), single(corner_radius), 1, single(rounding)},
              Box::centered(inner_half + Vector{corner_radius, 0, corner_radius}).grown(rounding)});
  slab.exact_slab = {inner_half, corner_radius, 1, rounding};
  // Steiner's formula, in the plane and then in space.
  const auto [x, height, z] = inner_half * 2.0;
  const double rim = 2 * (x + z + pi * corner_radius);
  const double area = x * z + (rim - pi * corner_radius) * corner_radius;
  slab.volume = area * height + (2 * area + rim * height) * rounding +
                pi * (rim / 2 + height + 4 * rounding / 3) * square(rounding);
  const bool is_box = rounding == 0 && corner_radius == 0;
  slab.is_prism_along = {is_box, rounding == 0, is_box};
  return slab;
}

/// A circle or a rectangle.
struct RoundOutline {
  Vec2<double> inner_half;
  double corner_radius;
};

RoundOutline outline_of(const shape::Profile& profile) {
  if (const auto* circle = std::get_if<shape::Circle>(&profile.form)) return {{}, circle->radius};
  const auto& [size, rounding] = std::get<shape::Rectangle>(profile.form);
  return {{size.x / 2 - rounding, size.y / 2 - rounding}, rounding};
}

}  // namespace

std::optional<Shape> without_uneven_scale(const Shape& shape) {
  const Vector scale = abs(shape.placement.scale);
  if (smallest(scale) == largest(scale)) return std::nullopt;
  const auto column = [&](const shape::Column& form) {
    return shape::Column{form.radius * scale.x, form.height * scale.y};
  };
  const auto as = [&](shape::Form form) {
    Shape even{std::move(form), shape.placement, shape.material, shape.name, shape.location, shape.moves};
    even.placement.center = even.placement.center * scale;
    even.placement.scale = {even.placement.scale / scale};
    return std::optional(even);
  };
  const std::optional<Shape> impossible;
  return std::visit(
      Overloaded{[&](const shape::Sphere& form) { return as(shape::Ellipsoid{{scale * form.radius}}); },
                 [&](const shape::Ellipsoid& form) { return as(shape::Ellipsoid{{scale * form.radii}}); },
                 [&](const shape::Box& form) {
                   return form.rounding == 0 ? as(shape::Box{{scale * form.size}}) : impossible;
                 },
                 [&](const shape::Cylinder& form) {
                   return form.rounding == 0 && scale.x == scale.z ? as(shape::Cylinder{column(form)})
                                                                   : impossible;
                 },
                 [&](const shape::Cone& form) {
                   return scale.x == scale.z ? as(shape::Cone{column(form), form.top_radius * scale.x})
                                             : impossible;
                 },
                 [&](const auto& /*other*/) { return std::optional<Shape>(); }},
      shape.form);
}

void lengthen(Primitive& prism, int axis, double by) {
  auto* slab = std::get_if<Slab<float>>(&prism.kernel);
  (slab != nullptr ? component(slab->inner_half, axis)
                   : std::get<ExtrudedPolygon>(prism.kernel).half_depth) += single(abs(by) / 2);
  component(prism.exact_slab.inner_half, axis) += abs(by) / 2;
  Vector half{};
  component(half, axis) = by / 2;
  prism.frame = prism.frame * translation(half);
  prism.bounds = {prism.bounds.low - abs(half), prism.bounds.high + abs(half)};
}

Primitive lower(const shape::Sphere& sphere) { return solid_slab({}, 0, sphere.radius); }

Primitive lower(const shape::Plane& plane) {
  Box below = Box::endless();
  below.high.y = 0;
  return placed(convex({.kernel = HalfSpace{}, .bounds = below, .period = {tiny, 0, tiny}}),
                translation(plane.point) * aim_y(plane.normal));
}

Primitive lower(const shape::Ellipsoid& ellipsoid) {
  // At unit size, the kernel's fourth powers stay within the range of a float.
  const double size = largest(ellipsoid.radii);
  const Vector radii = ellipsoid.radii / size;
  return placed(convex({.kernel = Ellipsoid{cast<float>(radii)},
                        .bounds = Box::centered(radii),
                        .volume = 4 * pi / 3 * radii.x * radii.y * radii.z}),
                scaling(splat(size)));
}

Primitive lower(const shape::Box& box) {
  return solid_slab(box.size * 0.5 - splat(box.rounding), 0, box.rounding);
}

Primitive lower(const shape::BoxFrame& frame) {
  return {.kernel = BoxFrame{cast<float>(frame.size * 0.5), single(frame.thickness / 2)},
          .bounds = Box::centered(frame.size * 0.5),
          .finest_detail = frame.thickness};
}

Primitive lower(const shape::Torus& torus) { return lower(shape::Link{torus, 0}); }

Primitive lower(const shape::CappedTorus& torus) {
  const double half_arc = radians(torus.angle / 2);
  return {CappedTorus{single({std::sin(half_arc), std::cos(half_arc)}), single(torus.major_radius),
                      single(torus.minor_radius)},
          lower(shape::Link{torus, 0}).bounds};
}

Primitive lower(const shape::Link& link) {
  Primitive ring = solid_slab({link.length / 2, 0, 0}, link.major_radius, link.minor_radius);
  std::get<Slab<float>>(ring.kernel).inside_sign = -1;
  ring.exact_slab.inside_sign = -1;
  ring.convex = false;
  ring.volume = 2 * (link.length + pi * link.major_radius) * pi * square(link.minor_radius);
  return ring;
}

Primitive lower(const shape::Capsule& capsule) {
  const Vector half{0, length(capsule.to - capsule.from) / 2, 0};
  return placed(solid_slab(half, 0, capsule.radius), along(capsule) * translation(half));
}

Primitive lower(const shape::RoundCone& cone) {
  const double height = length(cone.to - cone.from);
  const double shrinkage = cone.from_radius - cone.to_radius;
  // One ball then holds the other, or so nearly that the side has no slope in floats.
  if (abs(shrinkage) >= nearly_one * height) {
    return placed(lower(shape::Sphere{max(cone.from_radius, cone.to_radius)}),
                  translation(shrinkage > 0 ? cone.from : cone.to));
  }
  Box bounds = Box::centered(splat(cone.from_radius));
  bounds.include(Box::around({0, height, 0}, splat(cone.to_radius)));
  return placed(
      convex({RoundCone{single(height), single(cone.from_radius), single(shrinkage / height)}, bounds}),
      along(cone));
}

Primitive lower(const shape::Cylinder& cylinder) {
  return solid_slab({0, cylinder.height / 2 - cylinder.rounding, 0}, cylinder.radius - cylinder.rounding,
                    cylinder.rounding);
}

Primitive lower(const shape::Cone& cone) {
  const double top = cone.height / 2;
  const Points outline{{0, -top}, {cone.radius, -top}, {cone.top_radius, top}, {0, top}};
  return convex(lower(shape::Revolve{{shape::Polygon{outline}}}));
}

Primitive lower(const shape::Prism& prism) {
  Points corners;
  for (int corner = 0; corner < prism.sides; ++corner) {
    const double angle = radians(360.0 * corner / prism.sides);
    corners.push_back({prism.radius * std::cos(angle), prism.radius * std::sin(angle)});
  }
  return placed(convex(lower(shape::Extrude{{shape::Polygon{corners}}, prism.height})), rotation({90, 0, 0}));
}

Primitive lower(const shape::Octahedron& octahedron) {
  return convex({Octahedron{single(octahedron.radius)}, Box::centered(splat(octahedron.radius))});
}

Primitive lower(const shape::Pyramid& pyramid) {
  const double half = pyramid.base / 2;
  return placed(convex({Pyramid{single(half), single(pyramid.height)},
                        {{-half, 0, -half}, {half, pyramid.height, half}}}),
                translation({0, -pyramid.height / 2, 0}));
}

Primitive lower(const shape::Gyroid& gyroid) {
  return {.kernel = Gyroid{single(gyroid.period), single(gyroid.thickness / 2)},
          .bounds = Box::endless(),
          .lipschitz = Gyroid::lipschitz,
          .period = splat(gyroid.period)};
}

Primitive lower(const shape::Extrude& extrude) {
  const Vector center{extrude.profile.center.x, extrude.profile.center.y, 0};
  const double half_depth = extrude.depth / 2;
  const double rim = extrude.rounding;
  if (const auto* polygon = std::get_if<shape::Polygon>(&extrude.profile.form))
    return extruded({{&polygon->points, 1}, 1, extrude.profile.center}, extrude.depth, rim);
  const auto [half, radius] = outline_of(extrude.profile);
  // Where the rims are rounder than the corners, they round those too.
  const double inset = max(rim - radius, 0.0);
  return placed(solid_slab({max(half.x - inset, 0.0), half_depth - rim, max(half.y - inset, 0.0)},
                           max(radius - rim, 0.0), min(rim, radius + min(half.x, half.y))),
                translation(center) * rotation({90, 0, 0}));
}

Primitive lower(const shape::Revolve& revolve) {
  const Vec2<double>& center = revolve.profile.center;
  if (const auto* polygon = std::get_if<shape::Polygon>(&revolve.profile.form))
    return revolved({{&polygon->points, 1}, 1, center});
  const auto [half, radius] = outline_of(revolve.profile);
  return {Revolved<RoundedRectangle>{{single(center), single(half), single(radius)}},
          turned_about_y(Box::around({center.x, center.y, 0}, {half.x, half.y, 0}).grown(radius))};
}

}  // namespace octaray::sdf
