#include "quadric/forms.h"

#include "math/overloaded.h"

namespace octaray::quadric {
namespace {

/// Keeps the clipping box off a round side.
constexpr double side_room = 1.01;
/// To a camera within this share of its radius from the surface, a sphere is a planet.
constexpr double planet_height = 2e-3;

double widest_radius(const object::Cone& cone) { return max(cone.radius, cone.top_radius); }

Analytic clipped(const Transform& unit_to_render, const Vector& half_size, const Transform& half_gradient,
                 double constant, bool capped) {
  Transform to_local = inverse(unit_to_render);
  to_local.offset = {};
  const bool curved = half_gradient.x != Vector{} || half_gradient.y != Vector{} ||
                      half_gradient.z != Vector{} || half_gradient.offset != Vector{};
  return {Clipped{cast<float>(unit_to_render.offset), cast<float>(to_local), cast<float>(half_size),
                  cast<float>(half_gradient), static_cast<float>(constant), capped, curved},
          cast<float>(transformed(unit_to_render, Bounds<double>::centered(half_size)))};
}

/// The solid `x^2 + z^2 <= a y^2 + b y + c`, for y from -1 to 1.
Analytic revolved(const Transform& unit_to_render, double a, double b, double c, bool capped) {
  return clipped(unit_to_render, {side_room, 1, side_room},
                 {{1, 0, 0}, {0, -a, 0}, {0, 0, 1}, {0, -b / 2, 0}}, -c, capped);
}

Analytic ellipsoid(const Transform& unit_to_render) {
  const double radius = uniform_scale(unit_to_render);
  if (radius == 0) return clipped(unit_to_render, splat(side_room), {}, -1, false);
  const Bounds<float> bounds = cast<float>(Bounds<double>::around(unit_to_render.offset, splat(radius)));
  const Vector center = unit_to_render.offset / radius;
  if (abs(length(center) - 1) > planet_height)
    return {Ball{cast<float>(unit_to_render.offset), static_cast<float>(radius)}, bounds};
  // Written about the camera, its errors follow the distance from there and not the radius.
  return {clipped(scaling(splat(radius)), splat(3.0), translation(-center), length_squared(center) - 1, false)
              .form,
          bounds};
}

Analytic general(const object::Quadric& quadric, const Transform& unit_to_render) {
  const auto& [xx, yy, zz, xy, xz, yz, x, y, z, one] = quadric.coefficients;
  const Transform given{
      {xx, xy / 2, xz / 2}, {xy / 2, yy, yz / 2}, {xz / 2, yz / 2, zz}, {x / 2, y / 2, z / 2}};
  const Transform frame = unit_frame(quadric);
  const Transform in_unit_box = scaling({frame.x.x, frame.y.y, frame.z.z}) * given * frame;
  const double constant = dot(frame.offset, given.point(frame.offset) + given.offset) + one;
  const double size = max(abs(constant), largest(max(max(abs(in_unit_box.x), abs(in_unit_box.y)),
                                                     max(abs(in_unit_box.z), abs(in_unit_box.offset)))));
  return clipped(unit_to_render, splat(1.0), scaling(splat(1 / size)) * in_unit_box, constant / size,
                 quadric.capped);
}

Analytic flat(const Transform& unit_to_render, Flat::Outline outline) {
  const Transform to_unit = inverse(unit_to_render);
  const Vector normal = normalize(to_unit.y);
  const bool endless = outline == Flat::Outline::endless;
  const Vector center = endless ? normal * dot(normal, unit_to_render.offset) : unit_to_render.offset;
  return {
      Flat{cast<float>(center), cast<float>(normal), cast<float>(to_unit.x), cast<float>(to_unit.z), outline},
      endless ? Bounds<float>::endless()
              : cast<float>(transformed(unit_to_render, Bounds<double>::centered({1, 0, 1})))};
}

}  // namespace

Transform unit_frame(const object::Form& form) {
  const auto column = [](double radius, double height) { return scaling({radius, height / 2, radius}); };
  return std::visit(
      Overloaded{
          [](const object::Sphere& sphere) { return scaling(splat(sphere.radius)); },
          [](const object::Ellipsoid& ellipsoid) { return scaling(ellipsoid.radii); },
          [](const object::Plane& plane) { return translation(plane.point) * aim_y(plane.normal); },
          [](const object::Box& box) { return scaling(box.size * 0.5); },
          [&](const object::Cone& cone) { return column(widest_radius(cone), cone.height); },
          [&](const object::Cylinder& round) { return column(round.radius, round.height); },
          [&](const object::Paraboloid& round) { return column(round.radius, round.height); },
          [&](const object::Hyperboloid& round) { return column(round.radius, round.height); },
          [](const object::Quadric& quadric) {
            return translation((quadric.min + quadric.max) * 0.5) *
                   scaling((quadric.max - quadric.min) * 0.5);
          },
          [](const object::Disk& disk) { return aim_y(disk.normal) * scaling(splat(disk.radius)); },
          [](const object::Rectangle& rectangle) {
            return aim_y(rectangle.normal) * scaling({rectangle.size.x / 2, 1, rectangle.size.y / 2});
          },
          [](const object::Spheres& /*unused*/) { return Transform{}; },
          [](const object::Sdf& /*unused*/) { return Transform{}; },
      },
      form);
}

std::optional<Analytic> to_analytic(const object::Form& form, const Transform& to_render) {
  using Result = std::optional<Analytic>;
  const Transform unit = to_render * unit_frame(form);
  return std::visit(
      Overloaded{
          [&](const object::Sphere& /*unused*/) -> Result { return ellipsoid(unit); },
          [&](const object::Ellipsoid& /*unused*/) -> Result { return ellipsoid(unit); },
          [&](const object::Box& /*unused*/) -> Result {
            return clipped(unit, splat(1.0), scaling({}), -1, true);
          },
          [&](const object::Cylinder& cylinder) -> Result {
            return revolved(unit, 0, 0, 1, cylinder.capped);
          },
          [&](const object::Cone& cone) -> Result {
            const double middle = (cone.top_radius + cone.radius) / (2 * widest_radius(cone));
            const double slope = (cone.top_radius - cone.radius) / (2 * widest_radius(cone));
            return revolved(unit, square(slope), 2 * slope * middle, square(middle), cone.capped);
          },
          [&](const object::Paraboloid& bowl) -> Result { return revolved(unit, 0, 0.5, 0.5, bowl.capped); },
          [&](const object::Hyperboloid& tower) -> Result {
            const double waist = square(tower.waist_radius / tower.radius);
            return revolved(unit, 1 - waist, 0, waist, tower.capped);
          },
          [&](const object::Quadric& quadric) -> Result { return general(quadric, unit); },
          [&](const object::Plane& /*unused*/) -> Result { return flat(unit, Flat::Outline::endless); },
          [&](const object::Disk& /*unused*/) -> Result { return flat(unit, Flat::Outline::round); },
          [&](const object::Rectangle& /*unused*/) -> Result { return flat(unit, Flat::Outline::square); },
          [](const object::Spheres& /*unused*/) -> Result { return std::nullopt; },
          [](const object::Sdf& /*unused*/) -> Result { return std::nullopt; },
      },
      form);
}

}  // namespace octaray::quadric
