#include "meshing/as_fields.h"

#include <fmt/format.h>

#include "geometry/copies/layout.h"
#include "geometry/quadric/forms.h"
#include "math/overloaded.h"
#include "octaray/error.h"

namespace octaray::meshing {
namespace {

/// The inside of a quadric within a box. Its value is scaled to rise by no more than 1 there.
shape::Glsl clipped_quadric(const std::array<double, 10>& c, const Vector& low, const Vector& high) {
  const Vector reach = max(abs(low), abs(high));
  const auto slope = [&](const Vector& row, double constant) { return dot(abs(row), reach) + abs(constant); };
  const double steepest =
      length(Vec3{slope({2 * c[0], c[3], c[4]}, c[6]), slope({c[3], 2 * c[1], c[5]}, c[7]),
                  slope({c[4], c[5], 2 * c[2]}, c[8])});
  const auto three = [&](std::size_t first) {
    return fmt::format("vec3({:e}, {:e}, {:e})", c[first] / steepest, c[first + 1] / steepest,
                       c[first + 2] / steepest);
  };
  shape::Glsl glsl;
  glsl.code.text = fmt::format(
      "float map(vec3 p) {{ return dot(p * p, {}) + dot(p.xxy * p.yzz, {}) + dot(p, {}) + {:e}; }}", three(0),
      three(3), three(6), c[9] / steepest);
  glsl.bounds = {low, high};
  glsl.lipschitz = 1;
  return glsl;
}

/// Its squared radius is a polynomial in Y.
shape::Glsl column_of(const shape::Column& column, double squared, double linear, double constant) {
  // With room, so that the surface does not touch the box at its rim.
  const Vector half{2 * column.radius, column.height / 2, 2 * column.radius};
  return clipped_quadric({1, -squared, 1, 0, 0, 0, 0, -linear, 0, -constant}, -half, half);
}

shape::Form shape_of(const object::Form& form) {
  return std::visit(
      Overloaded{[](const object::Box& box) -> shape::Form { return shape::Box{box.size}; },
                 [](const object::Cylinder& own) -> shape::Form { return shape::Cylinder{own}; },
                 [](const object::Cone& own) -> shape::Form { return shape::Cone{own, own.top_radius}; },
                 [](const object::Paraboloid& own) -> shape::Form {
                   return column_of(own, 0, square(own.radius) / own.height, square(own.radius) / 2);
                 },
                 [](const object::Hyperboloid& own) -> shape::Form {
                   return column_of(own,
                                    (square(own.radius) - square(own.waist_radius)) / square(own.height / 2),
                                    0, square(own.waist_radius));
                 },
                 [](const object::Quadric& own) -> shape::Form {
                   return clipped_quadric(own.coefficients, own.min, own.max);
                 },
                 [](const object::Mesh& own) -> shape::Form { return shape::Mesh{.model = own.model}; },
                 [](const object::Spheres& /*each is scaled*/) -> shape::Form { return shape::Sphere{}; },
                 []<class Form>(const Form& own) -> shape::Form {
                   if constexpr (std::is_constructible_v<shape::Form, Form>) return own;
                   std::unreachable();
                 }},
      form);
}

}  // namespace

ObjectsAsFields::Frame ObjectsAsFields::Frame::then(const Transform& inner,
                                                    const Vec3<float>& inner_tint) const {
  // The rows of the inverse, and the columns, give the scales of what is scaled and then turned.
  const Vector longest = each(Vec3{Vector{1, 0, 0}, Vector{0, 1, 0}, Vector{0, 0, 1}},
                              [&](const Vector& axis) { return length(inner.vector(axis)); });
  const Transform back = inverse(inner);
  const double least = 1 / max(length(back.x), max(length(back.y), length(back.z)));
  // Any shear costs up to a root of 3 more.
  const double doubt =
      abs(inner.determinant()) < nearly_one * longest.x * longest.y * longest.z ? std::numbers::sqrt3 : 1;
  return {to_scene * inner, least_scale * least / doubt, greatest_scale * largest(longest) * doubt,
          tint * inner_tint};
}

ObjectsAsFields::ObjectsAsFields(std::span<const PlacedObject> chosen, std::span<const PlacedObject> siblings,
                                 const PlanContext& context, std::function<void(const std::string&)> notify)
    : context_(context), notify_(std::move(notify)) {
  for (const PlacedObject& placed : chosen) add(placed, siblings, {});
}

const Object* ObjectsAsFields::field_for(const PlacedObject& placed) {
  const auto [entry, is_new] = converted_.try_emplace(placed.object);
  const object::Form& form = placed.object->form;
  if (is_new) {
    const bool is_single = quadric::is_analytic(form) && !std::holds_alternative<object::Spheres>(form);
    const char* lack = is_single && !quadric::solid_size(form, {}) ? "it has no inside" : nullptr;
    if (fill_of(context_.scene, placed.material) == Fill::volume) lack = "it is a volume";
    if (lack != nullptr) {
      notify_(
          SceneError(placed.object->location, fmt::format("'{}' is left out, since {}", placed.name, lack))
              .what());
    } else if (std::holds_alternative<object::Sdf>(form)) {
      entry->second = *placed.object;
    } else {
      entry->second =
          Object{.form = object::Sdf{{.form = shape_of(form), .location = placed.object->location}},
                 .location = placed.object->location};
    }
  }
  return entry->second ? &*entry->second : nullptr;
}

void ObjectsAsFields::add_field(PlacedObject placed, const Frame& frame) {
  if (fields.size() == limits::meshed_solids)
    throw SceneError(
        placed.object->location,
        fmt::format("no more than {} objects, copies and particles can be meshed", limits::meshed_solids));
  placed.to_scene = frame.to_scene * placed.to_scene;
  placed.least_scale *= frame.least_scale;
  placed.greatest_scale *= frame.greatest_scale;
  fields.push_back({std::move(placed), frame.tint});
}

void ObjectsAsFields::add_particles(PlacedObject placed, const object::Spheres& spheres, const Frame& frame) {
  const object::Particles& particles = *spheres.particles;
  const Frame cloud = frame.then(std::exchange(placed.to_scene, {}), splat(1.0F));
  placed.least_scale = placed.greatest_scale = 1;
  for (std::size_t i = 0; i < particles.centers.size(); ++i) {
    const double radius = spheres.radius ? *spheres.radius : particles.radii[i];
    if (radius > 0)
      add_field(placed, cloud.then(translation(particles.center(i)) * scaling(splat(radius)),
                                   particles.colors.empty() ? splat(1.0F) : particles.colors[i]));
  }
}

void ObjectsAsFields::add(const PlacedObject& placed, std::span<const PlacedObject> siblings,
                          const Frame& frame) {
  if (const std::optional<copies::Layout> layout = copies::Layout::of(placed, siblings, context_)) {
    for (std::size_t copy = 0; copy < layout->size(); ++copy) {
      if (!layout->is_drawn(copy)) continue;
      for (const PlacedObject& part : layout->original)
        add(part, layout->original, frame.then(layout->to_scene(copy), layout->tint_of(copy)));
    }
    return;
  }
  PlacedObject field = placed;
  field.object = field_for(placed);
  if (field.object == nullptr) return;
  const auto* spheres = std::get_if<object::Spheres>(&placed.object->form);
  spheres != nullptr ? add_particles(std::move(field), *spheres, frame) : add_field(std::move(field), frame);
}

std::vector<sdf::FieldObject> ObjectsAsFields::compile(sdf::Compilation compilation) const {
  std::vector<sdf::FieldObject> compiled;
  for (std::uint32_t surfaces = 0; const auto& [placed, tint] : fields) {
    const auto field = std::make_shared<const sdf::CompiledField>(sdf::compile(placed, compilation));
    compilation.count(*field, placed.object->location);
    compiled.push_back({field, surfaces});
    surfaces += static_cast<std::uint32_t>(field->surfaces.all().size());
  }
  return compiled;
}

ObjectsAsFields chosen_objects(const MeshOptions& options, const PlanContext& context) {
  const std::vector<PlacedObject> all = place_objects(context.scene.objects);
  for (const std::string& name : options.objects) objects_named(all, name);
  std::vector<PlacedObject> chosen = all;
  std::erase_if(chosen, [&](const PlacedObject& placed) {
    return !options.objects.empty() && std::ranges::none_of(options.objects, [&](const std::string& name) {
      return placed.answers_to(name);
    });
  });
  return {chosen, all, context, options.on_notice ? options.on_notice : [](const std::string& /*notice*/) {}};
}

}  // namespace octaray::meshing
