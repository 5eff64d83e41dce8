#include "sdf/lower.h"

#include <cmath>

#include "math/overloaded.h"

namespace octaray::sdf {
namespace {

using Box = Bounds<double>;
using Points = std::vector<Vec2<double>>;

float single(double value) { return static_cast<float>(value); }
Vec2<float> single(const Vec2<double>& v) { return {single(v.x), single(v.y)}; }

Primitive convex(Primitive primitive) {
  primitive.convex = true;
  return primitive;
}

Primitive placed(Primitive primitive, const Transform& frame) {
  primitive.frame = frame;
  return primitive;
}

Transform along(const shape::Segment& segment) {
  return translation(segment.from) * aim_y(segment.to - segment.from);
}

Box ring_bounds(const shape::Torus& torus, double half_length) {
  const double outer = torus.major_radius + torus.minor_radius;
  return Box::centered({outer + half_length, torus.minor_radius, outer});
}

/// Lowers a flat shape, and hands it with its bounds to `build`. Where it is to be `revolved`, sides on or
/// behind the axis are no part of the surface.
Primitive from_profile(const shape::Profile& profile, bool revolved, auto build) {
  const Vector center{profile.center.x, profile.center.y, 0};
  const auto rectangle = [&](double half_x, double half_y, double rounding) {
    const RoundedRectangle kernel{single(profile.center), single({half_x - rounding, half_y - rounding}),
                                  single(rounding)};
    Primitive primitive = build(kernel, Box::around(center, {half_x, half_y, 0}));
    primitive.convex = !revolved || center.x == 0;
    return primitive;
  };
  const auto polygon = [&](const shape::Polygon& outline) {
    std::vector<Polygon::Side> sides;
    Box bounds;
    Vector start = center + Vector{outline.points.back().x, outline.points.back().y, 0};
    for (const auto& [x, y] : outline.points) {
      const Vector end = center + Vector{x, y, 0};
      if (!revolved || max(start.x, end.x) > 0) {
        sides.push_back(
            {{single({start.x, start.y}), single({end.x - start.x, end.y - start.y})}, single(end.y)});
      }
      bounds.include(start = end);
    }
    Primitive primitive = build(Polygon{std::make_shared<const std::vector<Polygon::Side>>(sides)}, bounds);
    primitive.extra_cost = static_cast<int>(sides.size()) * 2 / 3;
    return primitive;
  };
  return std::visit(Overloaded{[&](const shape::Circle& circle) {
                                 return rectangle(circle.radius, circle.radius, circle.radius);
                               },
                               [&](const shape::Rectangle& box) {
                                 return rectangle(box.size.x / 2, box.size.y / 2, box.rounding);
                               },
                               polygon},
                    profile.form);
}

}  // namespace

Primitive lower(const shape::Sphere& sphere) {
  return convex({Sphere{single(sphere.radius)}, Box::centered(splat(sphere.radius))});
}

Primitive lower(const shape::Plane& plane) {
  Box below = Box::endless();
  below.high.y = 0;
  return placed(convex({HalfSpace{}, below}), translation(plane.point) * aim_y(plane.normal));
}

Primitive lower(const shape::Ellipsoid& ellipsoid) {
  // At unit size, the kernel's fourth powers stay within the range of a float.
  const double size = largest(ellipsoid.radii);
  const Vector radii = ellipsoid.radii / size;
  return placed(convex({Ellipsoid{cast<float>(radii)}, Box::centered(radii)}), scaling(splat(size)));
}

Primitive lower(const shape::Box& box) {
  const Vector half = box.size * 0.5;
  return convex(
      {RoundedBox{cast<float>(half - splat(box.rounding)), single(box.rounding)}, Box::centered(half)});
}

Primitive lower(const shape::BoxFrame& frame) {
  return {BoxFrame{cast<float>(frame.size * 0.5), single(frame.thickness / 2)},
          Box::centered(frame.size * 0.5)};
}

Primitive lower(const shape::Torus& torus) { return lower(shape::Link{torus, 0}); }

Primitive lower(const shape::CappedTorus& torus) {
  const double half_arc = radians(torus.angle / 2);
  return {CappedTorus{single({std::sin(half_arc), std::cos(half_arc)}), single(torus.major_radius),
                      single(torus.minor_radius)},
          ring_bounds(torus, 0)};
}

Primitive lower(const shape::Link& link) {
  return {Link{single(link.length / 2), single(link.major_radius), single(link.minor_radius)},
          ring_bounds(link, link.length / 2)};
}

Primitive lower(const shape::Capsule& capsule) {
  const double height = length(capsule.to - capsule.from);
  return placed(convex({Capsule{single(height), single(capsule.radius)},
                        Box{{}, {0, height, 0}}.grown(capsule.radius)}),
                along(capsule));
}

Primitive lower(const shape::RoundCone& cone) {
  const double height = length(cone.to - cone.from);
  const double shrinkage = cone.from_radius - cone.to_radius;
  if (abs(shrinkage) >= 0.99999 * height) {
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
  return lower(shape::Revolve{{shape::Rectangle{{2 * cylinder.radius, cylinder.height}, cylinder.rounding}}});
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
          .lipschitz = Gyroid::lipschitz};
}

Primitive lower(const shape::Extrude& extrude) {
  return from_profile(extrude.profile, false, [&]<class Profile>(const Profile& profile, Box bounds) {
    bounds.high.z = extrude.depth / 2;
    bounds.low.z = -bounds.high.z;
    return Primitive{Extruded<Profile>{profile, single(bounds.high.z)}, bounds};
  });
}

Primitive lower(const shape::Revolve& revolve) {
  return from_profile(revolve.profile, true, []<class Profile>(const Profile& profile, const Box& flat) {
    const double radius = max(flat.high.x, 0.0);
    return Primitive{Revolved<Profile>{profile},
                     {{-radius, flat.low.y, -radius}, {radius, flat.high.y, radius}}};
  });
}

Primitive lower(const shape::Mandelbulb& bulb) {
  const Mandelbulb kernel{bulb.iterations, single(bulb.power)};
  return {kernel, Box::centered(splat<double>(kernel.bounding_radius))};
}

Primitive lower(const shape::Mandelbox& box) {
  const Mandelbox kernel{box.iterations, single(box.factor), single(box.min_radius)};
  return {kernel, Box::centered(splat<double>(kernel.half_size))};
}

Primitive lower(const shape::Menger& sponge) {
  return placed({Menger{sponge.iterations}, Box::centered(splat(1.0))}, scaling(splat(sponge.size / 2)));
}

Primitive lower(const shape::Julia& julia) {
  const Julia kernel{julia.iterations, single(julia.real), cast<float>(julia.imaginary)};
  return {kernel, Box::centered(splat<double>(kernel.bounding_radius))};
}

}  // namespace octaray::sdf
