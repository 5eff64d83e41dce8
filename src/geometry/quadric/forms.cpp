#include "geometry/quadric/forms.h"

#include <algorithm>

#include "geometry/limits.h"
#include "math/overloaded.h"

namespace octaray::quadric {
namespace {

/// Keeps the clipping box off a round side.
constexpr double side_room = 1.01;
/// To an eye within this share of its radius from the surface, a sphere is a planet.
constexpr double planet_height = 2e-3;

double widest_radius(const object::Cone& cone) { return max(cone.radius, cone.top_radius); }

Analytic clipped(const Transform& unit_to_space, const Vector& half_size, const Transform& half_gradient,
                 double constant, bool capped) {
  Transform to_local = inverse(unit_to_space);
  to_local.offset = {};
  const bool curved = half_gradient.x != Vector{} || half_gradient.y != Vector{} ||
                      half_gradient.z != Vector{} || half_gradient.offset != Vector{};
  return {Clipped{cast<float>(unit_to_space.offset), cast<float>(to_local), cast<float>(half_size),
                  cast<float>(half_gradient), static_cast<float>(constant), capped, curved},
          cast<float>(transformed(unit_to_space, Bounds<double>::centered(half_size)))};
}

/// The solid `x^2 + z^2 <= a y^2 + b y + c`, for y from -1 to 1.
Analytic revolved(const Transform& unit_to_space, double a, double b, double c, bool capped) {
  return clipped(unit_to_space, {side_room, 1, side_room}, {{1, 0, 0}, {0, -a, 0}, {0, 0, 1}, {0, -b / 2, 0}},
                 -c, capped);
}

Analytic ellipsoid(const Transform& unit_to_space, bool is_about_eye) {
  const double radius = uniform_scale(unit_to_space);
  if (radius == 0) return clipped(unit_to_space, splat(side_room), {}, -1, false);
  const Bounds<float> bounds = cast<float>(Bounds<double>::around(unit_to_space.offset, splat(radius)));
  const Vector center = unit_to_space.offset / radius;
  if (!is_about_eye || abs(length(center) - 1) > planet_height)
    return {Ball{cast<float>(unit_to_space.offset), static_cast<float>(radius)}, bounds};
  // Written about the eye, its errors follow the distance from there and not the radius.
  return {clipped(scaling(splat(radius)), splat(3.0), translation(-center), length_squared(center) - 1, false)
              .form,
          bounds};
}

Analytic general(const object::Quadric& quadric, const Transform& unit_to_space) {
  const auto& [xx, yy, zz, xy, xz, yz, x, y, z, one] = quadric.coefficients;
  const Transform given{
      {xx, xy / 2, xz / 2}, {xy / 2, yy, yz / 2}, {xz / 2, yz / 2, zz}, {x / 2, y / 2, z / 2}};
  const Transform frame = unit_frame(quadric);
  const Transform in_unit_box = scaling({frame.x.x, frame.y.y, frame.z.z}) * given * frame;
  const double constant = dot(frame.offset, given.point(frame.offset) + given.offset) + one;
  const double size = max(abs(constant), largest(max(max(abs(in_unit_box.x), abs(in_unit_box.y)),
                                                     max(abs(in_unit_box.z), abs(in_unit_box.offset)))));
  return clipped(unit_to_space, splat(1.0), scaling(splat(1 / size)) * in_unit_box, constant / size,
                 quadric.capped);
}

/// In its own space, or nothing if it is open.
std::optional<double> unit_volume(const Clipped& solid, const object::Form& form) {
  if (!solid.curved) return 8;
  if (!std::holds_alternative<object::Quadric>(form))
    return solid.capped ? std::optional(2 * pi * (-solid.half_gradient.y.y / 3 - solid.constant))
                        : std::nullopt;
  // Any other is sampled on a lattice. With no caps, it is closed only if it stays clear of the box's faces.
  constexpr int steps = 16;
  constexpr int side = steps + 1;
  int inside = 0;
  for (int number = 0; number < side * side * side; ++number) {
    const Vec3<float> p =
        cast<float>(Vec3{number % side, number / side % side, number / side / side}) * (2.0F / steps) -
        splat(1.0F);
    if (solid.value_at(p) >= -rounding_error) continue;
    if (!solid.capped && largest(abs(p)) == 1) return std::nullopt;
    ++inside;
  }
  return 8.0 * inside / (steps * steps * steps);
}

Analytic flat(const Transform& unit_to_space, Flat::Outline outline) {
  const Transform to_unit = inverse(unit_to_space);
  const Vector normal = normalize(to_unit.y);
  const bool endless = outline == Flat::Outline::endless;
  const Vector center = endless ? normal * dot(normal, unit_to_space.offset) : unit_to_space.offset;
  return {
      Flat{cast<float>(center), cast<float>(normal), cast<float>(to_unit.x), cast<float>(to_unit.z), outline},
      endless ? Bounds<float>::endless()
              : cast<float>(transformed(unit_to_space, Bounds<double>::centered({1, 0, 1})))};
}

std::vector<SurfaceSample> sample_unit_solid(const Analytic& unit, std::size_t most) {
  const Clipped solid = std::get<Clipped>(std::holds_alternative<Clipped>(unit.form)
                                              ? unit.form
                                              : clipped({}, splat(side_room), {}, -1, false).form);
  const auto& [x, y, z, offset] = solid.half_gradient;
  const float steepest = 2 * length(Vec3{sum(abs(x)), sum(abs(y)), sum(abs(z))} + abs(offset)) + tiny;
  const auto at = [&](const Vec3<float>& p) {
    const float value = solid.value_at(p) / steepest;
    const float sign = solid.capped ? 1 : std::copysign(1.0F, value);
    FieldSample farthest{sign * value, solid.half_gradient.point(p) * (2 * sign / steepest)};
    for (int axis = 0; axis < 3; ++axis) {
      const float beyond = abs(component(p, axis)) - component(solid.half_size, axis);
      if (beyond <= farthest.value) continue;
      farthest = {beyond, {}};
      component(farthest.gradient, axis) = std::copysign(1.0F, component(p, axis));
    }
    return farthest;
  };
  const auto at_each = [&](std::span<const Vec3<float>> points) {
    std::vector<FieldSample> values(points.size());
    std::ranges::transform(points, values.begin(), at);
    return values;
  };
  return sample_surface({at_each, Bounds<float>::centered(solid.half_size)}, 0, most);
}

std::vector<SurfaceSample> sample_unit_sheet(const Flat& sheet, std::size_t most) {
  const int cells = static_cast<int>(std::sqrt(most / 2));
  const float side = 2.0F / static_cast<float>(cells);
  const float half = side * SurfaceSample::half_side_over_spacing;
  std::vector<SurfaceSample> samples;
  for (int i = 0; i < cells * cells; ++i) {
    const Vec3<float> center =
        cast<float>(Vec3{i % cells, 0, i / cells}) * side + Vec3<float>{1, 0, 1} * (side / 2 - 1);
    if (sheet.outline == Flat::Outline::round && length(center) > 1 + side / 2) continue;
    for (const float face : {-half, half}) samples.push_back({center, {half, 0, 0}, {0, 0, face}, 0});
  }
  return samples;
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
          [](const auto& /*other*/) { return Transform{}; },
      },
      form);
}

std::optional<Analytic> to_analytic(const object::Form& form, const Transform& to_space, bool is_about_eye) {
  using Result = std::optional<Analytic>;
  const Transform unit = to_space * unit_frame(form);
  return std::visit(
      Overloaded{
          [&](const object::Sphere& /*unused*/) -> Result { return ellipsoid(unit, is_about_eye); },
          [&](const object::Ellipsoid& /*unused*/) -> Result { return ellipsoid(unit, is_about_eye); },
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
          [](const auto& /*other*/) -> Result { return std::nullopt; },
      },
      form);
}

bool is_analytic(const object::Form& form) {
  return std::holds_alternative<object::Spheres>(form) || to_analytic(form, {}).has_value();
}

Outline outline_of(const object::Form& form, const Transform& to_scene) {
  const Transform frame = to_scene * unit_frame(form);
  // About its own middle, where floats lose nothing.
  const Analytic analytic = *to_analytic(form, translation(-frame.offset) * to_scene);
  Outline outline{transformed(translation(frame.offset), cast<double>(analytic.bounds)),
                  Outline::Shape::other, frame};
  if (std::holds_alternative<object::Box>(form)) outline.shape = Outline::Shape::box;
  if (std::holds_alternative<Ball>(analytic.form)) outline.shape = Outline::Shape::sphere;
  if (const auto* sheet = std::get_if<Flat>(&analytic.form); sheet != nullptr && analytic.bounds.finite())
    outline.shape = sheet->outline == Flat::Outline::round ? Outline::Shape::disk : Outline::Shape::rectangle;
  return outline;
}

std::vector<SurfaceSample> sample_form(const object::Form& form, const Transform& to_scene,
                                       std::size_t most) {
  const Analytic unit = *to_analytic(form, inverse(unit_frame(form)));
  const auto* sheet = std::get_if<Flat>(&unit.form);
  std::vector<SurfaceSample> samples =
      sheet != nullptr ? sample_unit_sheet(*sheet, most) : sample_unit_solid(unit, most);
  Transform frame = to_scene * unit_frame(form);
  frame.offset = {};
  for (SurfaceSample& sample : samples) sample = sample.mapped(cast<float>(frame));
  return samples;
}

std::optional<double> solid_size(const object::Form& form, const Transform& to_scene) {
  const Analytic analytic = *to_analytic(form, inverse(unit_frame(form)));
  std::optional<double> volume = 4 * pi / 3;
  if (std::holds_alternative<Flat>(analytic.form)) {
    if (analytic.bounds.finite()) return std::nullopt;
    return unlimited;
  }
  if (const auto* solid = std::get_if<Clipped>(&analytic.form)) volume = unit_volume(*solid, form);
  if (!volume) return std::nullopt;
  return std::cbrt(*volume * abs((to_scene * unit_frame(form)).determinant()));
}

UvLayout uv_layout(const object::Form& form) {
  return std::visit(
      []<class Form>(const Form& /*form*/) {
        if (std::is_same_v<Form, object::Sphere> || std::is_same_v<Form, object::Ellipsoid>)
          return UvLayout::sphere;
        if (std::is_base_of_v<object::Cylinder, Form>) return UvLayout::cylinder;
        if (std::is_same_v<Form, object::Disk> || std::is_same_v<Form, object::Rectangle>)
          return UvLayout::flat;
        return std::is_same_v<Form, object::Plane> ? UvLayout::endless : UvLayout::none;
      },
      form);
}

}  // namespace octaray::quadric
