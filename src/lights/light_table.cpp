#include "lights/light_table.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "lights/daylight.h"
#include "lights/emitters.h"
#include "lights/light_groups.h"
#include "math/overloaded.h"
#include "scene/integrator_traits.h"

namespace octaray {
namespace {

using Data = LightData<float>;

/// A scene with no light of its own gets a warm sun in a blue sky, and a lamp at the camera if that is
/// hidden.
constexpr Color default_sun_color{1, 0.96, 0.9};
constexpr double default_sun_intensity = 2.5;
constexpr double default_sun_degrees = 6;
constexpr Color default_sky{0.3, 0.36, 0.46};
constexpr double headlamp_intensity = 0.4;
/// The lamp fades out as the sky opens to this share of all directions.
constexpr double headlamp_open_share = 0.12;

/// A narrower sun is taken as a point, since floats cannot tell directions within it apart.
constexpr double narrowest_sun_degrees = 0.01;
/// The `one_minus_cos` of a lamp with no beam: beyond 2, so that it does not fade even straight behind.
constexpr float all_round = 4;
/// A hard rim fades over this much of `one_minus_cos`.
constexpr float narrowest_rim = 1e-12F;
/// A narrow spot is still chosen as often as one that lights this share of all directions.
constexpr float least_beam_share = 0.25F;

float one_minus_cos_of(double degrees) {
  return static_cast<float>(2 * square(std::sin(radians(degrees) / 2)));
}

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

/// What a lamp gives to a surface that faces it on its axis, over what a point would give. Its rim shines at
/// a slant, and may shine past.
float share_on_axis(const Data& lamp, double distance) {
  if (lamp.radius == 0 || distance == 0) return 1;
  const double cosine = 1 - lamp.one_minus_cos;
  const double lit_radius =
      cosine > 0 ? min(double{lamp.radius}, distance * sqrt(lamp.one_minus_cos * (1 + cosine)) / cosine)
                 : lamp.radius;
  constexpr int rings = 256;
  double total = 0;
  for (int ring = 0; ring < rings; ++ring) {
    const double angle = std::atan2(lit_radius * sqrt((ring + 0.5) / rings), distance);
    total += std::cos(angle) * beam_share(lamp, one_minus_cos_of(angle / radians(1)));
  }
  const double nearness = lamp.unfaded > 0 ? 1 : min(square(distance / lamp.radius), 1.0);
  return static_cast<float>(total / rings * square(lit_radius / lamp.radius) * nearness);
}

Data distant_light(const Vec3<float>& irradiance, const Vector& towards, double degrees) {
  Data distant = make(LightKind::distant, irradiance);
  distant.axis = cast<float>(normalize(towards));
  distant.one_minus_cos = degrees < narrowest_sun_degrees ? 0 : one_minus_cos_of(degrees / 2);
  return distant;
}

/// With no strength yet.
Data area_light(const light::Area& area, const Vector& eye) {
  const Transform frame = aim_y(area.look_at - area.position);
  Data light = ball_around(LightKind::area, {}, area.position - eye, length(area.size.x, area.size.y) / 2);
  light.u = cast<float>(frame.vector(Vector{area.size.x / 2, 0, 0}));
  light.v = cast<float>(frame.vector(Vector{0, 0, area.size.y / 2}));
  light.axis = cast<float>(frame.vector(Vector{0, 1, 0}));
  constexpr double widest_tangent = 1e6;
  light.fade = static_cast<float>(min(std::tan(radians(area.spread / 2)), widest_tangent));
  return light;
}

/// What an area light of unit radiance gives to a surface that faces it on its axis.
double irradiance_on_axis(const Data& area, double distance) {
  // Evenly spaced angles along each side keep the sum exact however near the light is.
  constexpr int steps = 64;
  const auto widest = [&](const Vec3<float>& side) {
    return std::atan(min(length(side) / distance, double{area.fade}));
  };
  const Vec2 step{widest(area.u) / steps, widest(area.v) / steps};
  double total = 0;
  for (int row = 0; row < steps; ++row) {
    for (int column = 0; column < steps; ++column) {
      const double x = square(std::tan((column + 0.5) * step.x));
      const double y = square(std::tan((row + 0.5) * step.y));
      total +=
          (1 + x) * (1 + y) / square(1 + x + y) * spread_share(area, static_cast<float>(1 / sqrt(1 + x + y)));
    }
  }
  return 4 * total * step.x * step.y;
}

/// At an intensity of 1, it makes white what faces it from as far away as the camera's subject is.
Light as_point(const Light& light, const light::Headlamp& headlamp, bool fades, const Transform& camera) {
  const double unit = length(camera.x);
  return {light::Point{camera.point(headlamp.offset), headlamp.radius * unit}, light.color,
          light.intensity.value_or(1) * (fades ? pi * square(unit) : 1)};
}

}  // namespace

LightTable::LightTable(const Scene& scene, const std::vector<Surface>& surfaces,
                       const MaterialTable& materials, const Setting& setting)
    : background(to_floats(scene.background.value_or(Color{}))), geometry_error(setting.geometry_error) {
  const IntegratorTraits integrator(scene);
  const LightGroups groups(scene);
  for (const Light& light : scene.lights)
    add_light(light, groups.number(light.light_group), integrator.lamps_fade, setting);
  const bool has_other_light = (integrator.is_physical && scene.background) || materials.has().lighting ||
                               materials.has().glowing_volumes;
  if (scene.lights.empty() && integrator.scatters_rays && !has_other_light) {
    const light::Directional sun{-setting.towards_default_sun,
                                 integrator.is_physical ? default_sun_degrees : 0};
    add_light({sun, default_sun_color, default_sun_intensity}, 0, integrator.lamps_fade, setting);
    // It does not fade, since nothing says how far away the walls are.
    if (const double hidden = 1 - setting.open_share() / headlamp_open_share; hidden > 0)
      add_light({light::Headlamp{}, {1, 1, 1}, hidden * headlamp_intensity}, 0, /*fades=*/false, setting);
    background = to_floats(scene.background.value_or(default_sky));
  }
  if (integrator.scatters_rays && materials.has().emission) add_emitters(surfaces, materials, setting, *this);
  tree = LightTree(lights);
}

void LightTable::add_light(const Light& light, float group, bool fades, const Setting& setting) {
  if (const auto* headlamp = std::get_if<light::Headlamp>(&light.form)) {
    fades = fades && headlamp->fades;
    return add_light(as_point(light, *headlamp, fades, setting.camera), group, fades, setting);
  }
  const auto strength = [&](double otherwise) {
    return to_floats(light.color) * static_cast<float>(light.intensity.value_or(otherwise));
  };
  const auto lamp = [&](const light::Point& point) {
    const double squared_distance = length_squared(point.position - setting.subject);
    Data data =
        ball_around(LightKind::lamp,
                    fades ? strength(pi * (squared_distance > 0 ? squared_distance : 1)) : strength(1) * pi,
                    point.position - setting.eye, point.radius);
    data.one_minus_cos = all_round;
    data.fade = 1;
    data.unfaded = fades ? 0 : 1;
    return data;
  };
  const auto environment = [&] {
    Data sky = make(LightKind::environment, {});
    sky.number = static_cast<float>(environments.size());
    environments.push_back({setting.environment_of(light), group});
    sky.strength = splat(pi * environments.back().map->mean_radiance);
    return sky;
  };
  Data made = std::visit(
      Overloaded{
          lamp,
          [&](const light::Spot& spot) {
            Data beam = lamp(spot);
            beam.axis = cast<float>(normalize(spot.look_at - spot.position));
            beam.one_minus_cos = one_minus_cos_of(spot.angle / 2);
            beam.fade = 1 / max(beam.one_minus_cos - one_minus_cos_of(spot.angle / 2 * (1 - spot.softness)),
                                narrowest_rim);
            return beam;
          },
          [&](const light::Directional& directional) {
            return distant_light(strength(pi), -directional.direction, directional.angle);
          },
          [&](const light::Area& area) {
            Data flat = area_light(area, setting.eye);
            flat.strength = strength(pi / irradiance_on_axis(flat, length(area.look_at - area.position)));
            return flat;
          },
          [](const light::Headlamp& /*headlamp*/) -> Data { std::unreachable(); },
          [&](const light::Environment& /*environment*/) { return environment(); },
          [&](const light::Sky& sky) {
            const Data dome = environment();
            Sky& own = environments.back();
            const Vec3<float> towards = own.map->to_map.transposed(cast<float>(towards_sun(sky)));
            add(*(own.sun =
                      distant_light(own.map->sunlight * own.map->factor, cast<double>(towards), sky.angle)),
                group);
            return dome;
          },
      },
      light.form);
  if (is(made, LightKind::lamp) && !light.intensity)
    made.strength = made.strength /
                    share_on_axis(made, length(cast<double>(made.position) + setting.eye - setting.subject));
  add(made, group);
}

void LightTable::add(LightData<float> light, float group) {
  if (!(largest(light.strength) > 0)) return;
  light.light_group = group;
  light.power = mean(light.strength) * clamp(light.one_minus_cos / 2, least_beam_share, 1.0F);
  const auto number = static_cast<std::uint32_t>(lights.size());
  if (is(light, LightKind::environment) || (is(light, LightKind::distant) && light.one_minus_cos > 0))
    sky_lights.push_back(number);
  if (is(light, LightKind::area)) {
    light.power = mean(light.strength) * length(light.u) * length(light.v);
    light.number = static_cast<float>(number);
    area_lights.push_back(number);
  }
  lights.push_back(light);
}

}  // namespace octaray
