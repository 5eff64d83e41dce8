#include "shading/light_table.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <span>

#include "math/overloaded.h"
#include "quadric/quadric_set.h"
#include "shading/light_groups.h"

namespace octaray {
namespace {

using Data = LightData<float>;

float versine_of(double degrees) { return static_cast<float>(2 * square(std::sin(radians(degrees) / 2))); }

bool is(const Data& light, LightKind kind) { return light.kind == code_of(kind); }

Data make(LightKind kind, const Vec3<float>& strength) {
  Data light{};
  light.kind = code_of(kind);
  light.strength = strength;
  return light;
}

Data ball_around(LightKind kind, const Vec3<float>& radiance, const Vector& center, double radius) {
  Data light = make(kind, radiance);
  light.position = cast<float>(center);
  light.radius = static_cast<float>(radius);
  return light;
}

/// Nothing if the surface is endless, and so is left for scattered rays to find.
std::optional<Data> emitter_light(const Object& object, const MaterialData& material,
                                  const Transform& to_render, const Bounds<double>* field_bounds) {
  const Transform unit = to_render * quadric::unit_frame(object.form);
  const auto analytic = quadric::to_analytic(object.form, to_render);
  const Vec3<float> radiance = material.constants.emission;
  if (analytic && material.emits_evenly()) {
    if (const auto* ball = std::get_if<quadric::Ball>(&analytic->form)) {
      return ball_around(LightKind::ball, radiance, cast<double>(ball->center), ball->radius);
    }
    const auto* flat = std::get_if<quadric::Flat>(&analytic->form);
    if (flat != nullptr && flat->outline != quadric::Flat::Outline::endless) {
      Data light =
          ball_around(flat->outline == quadric::Flat::Outline::round ? LightKind::disk : LightKind::rectangle,
                      radiance, unit.offset, length(unit.vector(Vector{1, 0, 1})));
      light.axis = flat->normal;
      light.u = cast<float>(unit.vector(Vector{1, 0, 0}));
      light.v = cast<float>(unit.vector(Vector{0, 0, 1}));
      return light;
    }
  }
  Bounds<double> bounds = field_bounds != nullptr ? *field_bounds : Bounds<double>{};
  if (analytic) bounds = cast<double>(analytic->bounds);
  if (const auto* spheres = std::get_if<object::Spheres>(&object.form))
    bounds = quadric::particle_bounds(*spheres, to_render);
  if (!bounds.finite()) return std::nullopt;
  return ball_around(LightKind::glow, radiance, bounds.center(), length(bounds.size()) / 2);
}

/// About the light's intensity, averaged over the directions that it shines in.
float power_of(const Data& light) {
  const float strength = mean(light.strength);
  if (is(light, LightKind::lamp)) return strength * std::max(min(light.versine / 2, 1.0F), 0.25F);
  if (is(light, LightKind::ball)) return strength * pi * square(light.radius);
  if (is(light, LightKind::glow)) return strength * square(light.radius);
  return strength * 2 * length(cross(light.u, light.v));
}

/// Orders lights so that each run of `size` lies close together.
void sort_by_place(std::span<Data> lights, std::size_t size) {
  if (lights.size() <= size) return;
  Bounds<float> bounds;
  for (const Data& light : lights) bounds.include(light.position);
  int axis = 0;
  while (component(bounds.size(), axis) < largest(bounds.size())) ++axis;
  std::stable_sort(lights.begin(), lights.end(), [&](const Data& a, const Data& b) {
    return component(a.position, axis) < component(b.position, axis);
  });
  const std::size_t half = (lights.size() + size - 1) / size / 2 * size;
  sort_by_place(lights.first(half), size);
  sort_by_place(lights.subspan(half), size);
}

}  // namespace

LightTable::LightTable(const Scene& scene, const MaterialTable& materials, const Setting& setting)
    : light_of_surface(materials.size(), no_light),
      background(to_floats(scene.background.value_or(Color{}))) {
  const Method method = scene.integrator.type;
  const LightGroups groups(scene);
  const bool lamps_fade = method != Method::phong || scene.integrator.falloff;
  for (const Light& light : scene.lights)
    add_light(light, groups.number(light.light_group), lamps_fade, setting);
  const bool is_unlit =
      method == Method::phong || (method == Method::path && !scene.background && !materials.any_emits());
  if (scene.lights.empty() && is_unlit) {
    add_light({light::Directional{-setting.towards_default_sun, method == Method::path ? 6.0 : 0.0},
               {1, 0.96, 0.9},
               2.5},
              0, lamps_fade, setting);
    if (setting.sky_is_hidden) {
      // It does not fade, since nothing says how far away the walls are.
      add_light({light::Point{setting.origin}, {1, 1, 1}, 0.4}, 0, /*fades=*/false, setting);
    }
    background = to_floats(scene.background.value_or(Color{0.3, 0.36, 0.46}));
  }
  if (method == Method::path) add_emitters(scene, materials, setting);
  form_clusters();
}

void LightTable::add_light(const Light& light, float group, bool fades, const Setting& setting) {
  const auto strength = [&](double otherwise) {
    return to_floats(light.color) * static_cast<float>(light.intensity.value_or(otherwise));
  };
  const auto lamp = [&](const light::Point& point) {
    const double squared_distance = length_squared(point.position - setting.subject);
    Data data =
        ball_around(LightKind::lamp,
                    fades ? strength(pi * (squared_distance > 0 ? squared_distance : 1)) : strength(1) * pi,
                    point.position - setting.origin, point.radius);
    data.versine = 4;
    data.fade = 1;
    data.unfaded = fades ? 0 : 1;
    return data;
  };
  Data made = std::visit(
      Overloaded{
          lamp,
          [&](const light::Spot& spot) {
            Data beam = lamp(spot);
            beam.axis = cast<float>(normalize(spot.look_at - spot.position));
            beam.versine = versine_of(spot.angle / 2);
            beam.fade = 1 / max(beam.versine - versine_of(spot.angle / 2 * (1 - spot.softness)), 1e-12F);
            return beam;
          },
          [&](const light::Directional& directional) {
            Data distant = make(LightKind::distant, strength(pi));
            distant.axis = cast<float>(-normalize(directional.direction));
            distant.versine = directional.angle < 0.01 ? 0 : versine_of(directional.angle / 2);
            return distant;
          },
          [&](const light::Environment& environment) {
            Data sky = make(LightKind::environment, {});
            sky.number = static_cast<float>(environments.size());
            sky.strength = splat(pi * environments.emplace_back(environment, strength(1)).mean_radiance);
            environments.back().light_group = group;
            return sky;
          },
      },
      light.form);
  made.light_group = group;
  if (largest(made.strength) > 0) lights.push_back(made);
}

void LightTable::add_emitters(const Scene& scene, const MaterialTable& materials, const Setting& setting) {
  for (std::uint32_t surface = 0; surface < materials.size(); ++surface) {
    if (!materials[surface].material->emits()) continue;
    const auto in_field = setting.field_surfaces.find(surface);
    const Object& object = scene.objects[materials[surface].object];
    auto light = emitter_light(object, *materials[surface].material,
                               translation(-setting.origin) * to_transform(object.placement),
                               in_field != setting.field_surfaces.end() ? &in_field->second : nullptr);
    if (!light) continue;
    light->light_group = materials[surface].material->constants.light_group;
    light->number = static_cast<float>(surface);
    lights.push_back(*light);
  }
}

void LightTable::form_clusters() {
  const auto is_far = [](const Data& light) {
    return is(light, LightKind::distant) || is(light, LightKind::environment) || light.unfaded > 0;
  };
  // Near and far lights are clustered apart, which can leave two clusters short.
  cluster_size = static_cast<std::uint32_t>(lights.size() / (most_clusters - 1) + 1);
  const auto padded = [&](std::size_t count) {
    return (count + cluster_size - 1) / cluster_size * cluster_size;
  };
  const Data dark = make(LightKind::lamp, {});
  const auto near_count = static_cast<std::size_t>(
      std::stable_partition(lights.begin(), lights.end(), std::not_fn(is_far)) - lights.begin());
  sort_by_place(std::span(lights).first(near_count), cluster_size);
  lights.insert(lights.begin() + static_cast<std::ptrdiff_t>(near_count), padded(near_count) - near_count,
                dark);
  lights.resize(padded(lights.size()), dark);

  for (std::size_t first = 0; first < lights.size(); first += cluster_size) {
    const std::span members(&lights[first], cluster_size);
    const bool far = is_far(members.front());
    const auto weight_of = [&](const Data& light) { return far ? mean(light.strength) : power_of(light); };
    Bounds<float> bounds;
    double total = tiny;
    for (const Data& light : members) {
      total += weight_of(light);
      if (&light == members.data() || weight_of(light) > 0)
        bounds.include(Bounds<float>::around(light.position, splat(light.radius)));
    }
    double running = 0;
    for (Data& light : members) {
      const auto index = static_cast<std::uint32_t>(&light - lights.data());
      chance_sums.push_back(static_cast<float>(running / total));
      running += weight_of(light);
      light.chance_in_cluster = static_cast<float>(weight_of(light) / total);
      light.cluster = static_cast<float>(clusters.size());
      if (light.kind >= code_of(LightKind::ball))
        light_of_surface[static_cast<std::size_t>(light.number)] = index;
      if (is(light, LightKind::environment) || (is(light, LightKind::distant) && light.versine > 0))
        sky_lights.push_back(index);
    }
    chance_sums.push_back(1);
    const auto strength = static_cast<float>(total);
    clusters.push_back({bounds.center(), length_squared(bounds.size()) / 12 + 1e-20F, far ? 0 : strength,
                        far ? strength : 0});
  }
}

}  // namespace octaray
