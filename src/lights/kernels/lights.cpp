#include "lights/kernels/lights.h"

#include <array>

#include "geometry/limits.h"
#include "materials/kernels/textures.h"
#include "simd/queue.h"

namespace octaray {
namespace {

using Data = LightData<Float>;

/// Keeps the pdf finite at the poles of an environment.
constexpr float least_sine = 1e-7F;

Mask is(const Data& light, LightKind kind) { return equal(light.kind, code_of(kind)); }

/// A shadow ray stays this far from its light: more than the error in where the light's surface is found.
Float margin_at(Float distance, const Data& light, const Footprint& geometry_error) {
  const Float reach = largest(abs(light.position)) + light.radius;
  return geometry_error.at(reach) + 4 * rounding_error * (distance + reach);
}

LightSample sample_lamp(const Data& lamp, const Float3& from, const Vec2<Float>& u) {
  Float3 to_lamp = lamp.position - from;
  const Float squared_distance =
      select(lamp.unfaded > 0.0F, 1.0F, max(length_squared(to_lamp), square(lamp.radius) + tiny));
  if (any(lamp.radius > 0.0F))
    to_lamp = to_lamp + ShadingFrame::around(normalize(to_lamp)).to_world(sample_disk(u)) * lamp.radius;
  const Float distance = length(to_lamp);
  const Float3 direction = to_lamp / distance;
  const Float share = beam_share(lamp, 0.5F * length_squared(direction + lamp.axis));
  return {direction, distance, lamp.strength * (share / squared_distance), vast};
}

/// The radiance that gives a unit of irradiance from a cone.
Float radiance_per_irradiance(Float one_minus_cos) {
  return 1.0F / (pi * one_minus_cos * (2.0F - one_minus_cos));
}

LightSample sample_distant(const Data& sun, const Vec2<Float>& u) {
  return {ShadingFrame::around(sun.axis).to_world(sample_cone(u, sun.one_minus_cos)), unlimited,
          sun.strength * (2.0F / (2.0F - sun.one_minus_cos)),
          select(sun.one_minus_cos > 0.0F, cone_pdf(sun.one_minus_cos), vast)};
}

/// The cone in which a ball is seen.
struct BallView {
  Float3 axis;
  Float distance;
  Float one_minus_cos;
  Mask from_outside;

  BallView(const Data& ball, const Float3& from) : distance(length(ball.position - from)) {
    const Float sine_squared = square(ball.radius / distance);
    axis = (ball.position - from) / distance;
    one_minus_cos = sine_squared / (1.0F + sqrt_or_zero(1.0F - sine_squared));
    from_outside = sine_squared < 1.0F;
  }
};

LightSample sample_ball(const Data& ball, const Float3& from, const Vec2<Float>& u,
                        const Footprint& geometry_error) {
  const BallView view(ball, from);
  const Float3 local = sample_cone(u, view.one_minus_cos);
  const Float miss_squared = square(view.distance) * (square(local.x) + square(local.y));
  // A ball that is a little too large keeps a grazing shadow ray clear of the real one.
  const Float margin = margin_at(view.distance, ball, geometry_error);
  const Float distance = view.distance * local.z - sqrt_or_zero(square(ball.radius + margin) - miss_squared);
  const Mask is_bounded = is(ball, LightKind::bounded_emitter);
  const Float solid_angle = select(view.from_outside, 2 * pi * view.one_minus_cos, 0.0F);
  return {ShadingFrame::around(view.axis).to_world(local),
          select(is_bounded, view.distance, max(distance, tiny)),
          select(is_bounded, splat<Float>(1.0F), ball.strength) * solid_angle, cone_pdf(view.one_minus_cos)};
}

Float flat_pdf(const Data& flat, const Float3& direction, Float distance) {
  const Float area = length(cross(flat.u, flat.v)) * select(is(flat, LightKind::disk), pi, 4.0F);
  return square(distance) / max(area * abs(dot(direction, flat.axis)), tiny);
}

LightSample sample_flat(const Data& flat, const Float3& from, const Vec2<Float>& u,
                        const Footprint& geometry_error) {
  const Float3 place =
      select(is(flat, LightKind::disk), sample_disk(u), Float3{2.0F * u.x - 1.0F, 2.0F * u.y - 1.0F, 0.0F});
  const Float3 to_place = flat.position - from + flat.u * place.x + flat.v * place.y;
  const Float distance = length(to_place);
  const Float3 direction = to_place / distance;
  const Float pdf = flat_pdf(flat, direction, distance);
  // Measured along the ray, the error of the plane grows at a graze.
  const Float margin = margin_at(distance, flat, geometry_error) / abs(dot(direction, flat.axis));
  return {direction, max(distance - margin, tiny), flat.strength / pdf, pdf};
}

OCTARAY_INLINE_ALL Float3 radiance_at(const Environment& sky, const Vec2<Float>& place) {
  const auto [red, green, blue, alpha] =
      read_image(sky.image, place.x, place.y, {WrapMode::repeat, WrapMode::clamp});
  return Float3{red, green, blue} * sky.factor;
}

Float pdf_of(const Environment& sky, Float cell_pmf, Float sine) {
  return cell_pmf * (static_cast<float>(sky.rows * sky.columns) / (2 * pi * pi)) / max(sine, least_sine);
}

LightSample sample_environment(const Environment& sky, const Vec2<Float>& u) {
  const auto position = [](const Interpolant& cell, Float value, std::uint32_t cells) {
    return (to_float(cell.index) + (value - cell.low) / (cell.high - cell.low)) / static_cast<float>(cells);
  };
  const Interpolant row = find_interval(sky.row_cdf.data(), 0U, sky.rows, u.y);
  const Interpolant column =
      find_interval(sky.column_cdfs.data(), row.index * (sky.columns + 1), sky.columns, u.x);
  const Vec2<Float> place{position(column, u.x, sky.columns), position(row, u.y, sky.rows)};
  const auto [height, sine] = unit_circle(0.5F * place.y);
  const auto [ahead, right] = unit_circle(place.x - 0.5F);
  const Float pdf = pdf_of(sky, (row.high - row.low) * (column.high - column.low), sine);
  return {sky.to_map.transposed(Float3{sine * right, height, -sine * ahead}), unlimited,
          radiance_at(sky, place) / pdf, pdf};
}

Float light_from(const LightCluster& cluster, const Float3& point) {
  return cluster.far_light +
         cluster.power / (length_squared(point - cluster.center) + cluster.radius_squared);
}

}  // namespace

LightSample sample_light(const LightTable& table, const Data& light, const Float3& from,
                         const Vec2<Float>& u) {
  LightSample sample{};
  const auto for_kind = [&](Mask present, auto sample_kind) {
    if (any(present)) copy_lanes(present, sample_kind(), sample);
  };
  for_kind(is(light, LightKind::lamp), [&] { return sample_lamp(light, from, u); });
  for_kind(is(light, LightKind::distant), [&] { return sample_distant(light, u); });
  for_kind(is(light, LightKind::ball) | is(light, LightKind::bounded_emitter),
           [&] { return sample_ball(light, from, u, table.geometry_error); });
  for_kind(is(light, LightKind::disk) | is(light, LightKind::rectangle),
           [&] { return sample_flat(light, from, u, table.geometry_error); });
  for_each_distinct(to_word(light.number), is(light, LightKind::environment),
                    [&](std::uint32_t number, Mask same) {
                      copy_lanes(same, sample_environment(*table.environments[number].map, u), sample);
                    });
  return sample;
}

Float emitter_pdf(const Data& light, const Float3& from, const Float3& direction, Float distance) {
  const BallView view(light, from);
  const Mask aimed_at =
      view.from_outside & (is(light, LightKind::ball) | in_cone(direction, view.axis, view.one_minus_cos));
  return select(is(light, LightKind::disk) | is(light, LightKind::rectangle),
                flat_pdf(light, direction, distance), select(aimed_at, cone_pdf(view.one_minus_cos), 0.0F));
}

SkyLight meet_sky_light(const LightTable& table, const LightData<float>& light, const Float3& direction) {
  if (light.kind == code_of(LightKind::distant)) {
    const Mask seen = in_cone(direction, cast<Float>(light.axis), light.one_minus_cos);
    return {light.strength * select(seen, radiance_per_irradiance(light.one_minus_cos), 0.0F),
            cone_pdf(light.one_minus_cos)};
  }
  const Environment& sky = *table.environments[static_cast<std::size_t>(light.number)].map;
  const Float3 local = sky.to_map.vector(direction);
  const Vec2<Float> place = latitude_longitude(local);
  const auto cell = [](Float unit, std::uint32_t cells) {
    return to_word(select(unit > 0.0F, min(unit, nearly_one), 0.0F) * static_cast<float>(cells));
  };
  const auto pmf = [](const std::vector<float>& sums, Word index) {
    return gather(sums.data(), index + 1U) - gather(sums.data(), index);
  };
  const Word row = cell(place.y, sky.rows);
  const Float cell_pmf =
      pmf(sky.row_cdf, row) * pmf(sky.column_cdfs, row * (sky.columns + 1) + cell(place.x, sky.columns));
  return {radiance_at(sky, place), pdf_of(sky, cell_pmf, length(local.x, local.z))};
}

Float3 environment_radiance(const Environment& sky, const Float3& direction) {
  return radiance_at(sky, latitude_longitude(sky.to_map.vector(direction)));
}

void load_lights(const LightTable& table, Word numbers, Mask chosen, Data& light) {
  for_each_distinct(numbers, chosen,
                    [&](std::uint32_t number, Mask same) { broadcast(same, table.lights[number], light); });
}

Float sample_light_source(const LightTable& table, const Float3& point, Float u, Mask chosen, Data& light) {
  if (table.lights.size() == 1) {
    broadcast(Mask(true), table.lights.front(), light);
    return 1.0F;
  }
  std::array<Float, LightTable::most_clusters> brought;
  Float total = 0.0F;
  for (std::size_t i = 0; i < table.clusters.size(); ++i)
    total = total + (brought[i] = light_from(table.clusters[i], point));

  Float cluster = 0.0F;
  Float its_light = brought[0];
  Float left = u * total;
  Float left_at_cluster = left;
  for (std::size_t i = 1; i < table.clusters.size(); ++i) {
    left = left - brought[i - 1];
    const Mask reached = left >= 0.0F;
    cluster = select(reached, static_cast<float>(i), cluster);
    its_light = select(reached, brought[i], its_light);
    left_at_cluster = select(reached, left, left_at_cluster);
  }
  Word number = to_word(cluster) * table.cluster_size;
  if (table.cluster_size > 1) {
    const Float within = min(left_at_cluster / its_light, nearly_one);
    number =
        number +
        find_interval(table.cluster_cdfs.data(), number + to_word(cluster), table.cluster_size, within).index;
  }
  load_lights(table, number, chosen, light);
  return its_light / total * light.pmf_in_cluster;
}

Float light_pmf(const LightTable& table, const Float3& point, Float cluster, Float pmf_in_cluster) {
  if (table.lights.size() == 1) return 1.0F;
  Float total = 0.0F;
  Float its_light = 0.0F;
  for (std::size_t i = 0; i < table.clusters.size(); ++i) {
    const Float brought = light_from(table.clusters[i], point);
    total = total + brought;
    its_light = select(equal(cluster, static_cast<float>(i)), brought, its_light);
  }
  return its_light / total * pmf_in_cluster;
}

}  // namespace octaray
