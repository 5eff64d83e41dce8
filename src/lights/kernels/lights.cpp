#include "lights/kernels/lights.h"

#include <array>

#include "geometry/limits.h"
#include "materials/kernels/image_texture.h"
#include "motion/kernels/transform_at.h"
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
  const Float solid_angle = select(view.from_outside, 2 * pi * view.one_minus_cos, 0.0F);
  return {ShadingFrame::around(view.axis).to_world(local), max(distance, tiny), ball.strength * solid_angle,
          cone_pdf(view.one_minus_cos)};
}

Float flat_pdf(const Data& flat, const Float3& direction, Float distance) {
  const Float area = abs(dot(cross(flat.u, flat.v), flat.axis)) * select(is(flat, LightKind::disk), pi, 4.0F);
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

/// The part of an area light whose beam can reach a point, as a light of its own.
Data reaching_part(Data area, const Float3& from) {
  const Float3 offset = from - area.position;
  const Float reach = max(dot(offset, area.axis), 0.0F) * area.fade;
  for (Float3* side : {&area.u, &area.v}) {
    const Float size = length(*side);
    const Float middle = dot(offset, *side) / square(size);
    const Float low = clamp(middle - reach / size, -1.0F, 1.0F);
    const Float high = clamp(middle + reach / size, -1.0F, 1.0F);
    area.position = area.position + *side * (0.5F * (low + high));
    *side = *side * (0.5F * (high - low));
  }
  return area;
}

/// Scattered rays would find what a large rectangle gives from close by. With no help from those, its samples
/// are spread evenly over the angle that each side spans.
LightSample sample_rectangle(const Data& flat, const Float3& from, Vec2<Float> u,
                             const Footprint& geometry_error, Strategy strategy) {
  const Float3 offset = from - flat.position;
  Float spacing = 1.0F;
  const auto crowd = [&](Float& along, const Float3& side) {
    const Float size = length(side);
    const Float middle = dot(offset, side) / size;
    const Float distance =
        length(dot(offset, flat.axis), max(abs(middle) - size, 0.0F)) + rounding_error * size;
    const Mask is_near = size > distance;
    if (none(is_near)) return;
    const Float low = (-size - middle) / distance;
    const Float high = (size - middle) / distance;
    const Float first = atan2(low, 1.0F);
    const Float angle = atan2(high, 1.0F) - first;
    const auto [cosine, sine] = unit_circle((first + along * angle) * (1 / (2 * pi)));
    along = select(is_near, clamp((sine / cosine - low) / (high - low), 0.0F, 1.0F), along);
    spacing = select(is_near, spacing * angle / (square(cosine) * (high - low)), spacing);
  };
  if (strategy == Strategy::alone) {
    crowd(u.x, flat.u);
    crowd(u.y, flat.v);
  }
  const LightSample sample = sample_flat(flat, from, u, geometry_error);
  return {sample.direction, sample.distance, sample.weight * spacing, sample.pdf / spacing};
}

LightSample sample_area(const Data& area, const Float3& from, const Vec2<Float>& u,
                        const Footprint& geometry_error, Strategy strategy) {
  LightSample sample = sample_rectangle(reaching_part(area, from), from, u, geometry_error, strategy);
  sample.weight = sample.weight * spread_share(area, -dot(sample.direction, area.axis));
  return sample;
}

OCTARAY_INLINE_ALL Float3 radiance_at(const Environment& sky, const Vec2<Float>& place) {
  return read_image(sky.image, place.x, place.y, {WrapMode::repeat, WrapMode::clamp}) * sky.factor;
}

Float pdf_of(const Environment& sky, Float cell_pmf, Float sine) {
  return cell_pmf * (static_cast<float>(sky.rows * sky.columns) / (2 * pi * pi)) / max(sine, least_sine);
}

LightSample sample_environment(const Environment& sky, const Vec2<Float>& u, Strategy strategy) {
  const auto& [row_cdf, column_cdfs] = strategy == Strategy::alone ? sky.by_brightness : sky.by_excess;
  const auto position = [](const Interpolant& cell, Float value, std::uint32_t cells) {
    return (to_float(cell.index) + (value - cell.low) / (cell.high - cell.low)) / static_cast<float>(cells);
  };
  const Interpolant row = find_interval(row_cdf.data(), 0U, sky.rows, u.y);
  const Interpolant column =
      find_interval(column_cdfs.data(), row.index * (sky.columns + 1), sky.columns, u.x);
  const Vec2<Float> place{position(column, u.x, sky.columns), position(row, u.y, sky.rows)};
  const auto [height, sine] = unit_circle(0.5F * place.y);
  const auto [ahead, right] = unit_circle(place.x - 0.5F);
  const Float pdf = pdf_of(sky, (row.high - row.low) * (column.high - column.low), sine);
  return {sky.to_map.transposed(Float3{sine * right, height, -sine * ahead}), unlimited,
          radiance_at(sky, place) / pdf, pdf};
}

/// The faces of a piece's box that a point sees: none from inside, or up to one on each axis.
struct BoxView {
  Vec3<Float3> sides;    ///< From the centre to each face, on the point's side.
  Vec3<Float3> normals;  ///< Of those faces, as long as a quarter of their areas.
  Float volume;          ///< An eighth of it.
  Float3 to_center;
  Float3 heights;  ///< Of the point above each face, times the length of its normal.
  Float3 shares;   ///< With which each is chosen: by about its solid angle.

  BoxView(const Data& box, const Float3& from) : sides{box.u, box.v, box.w}, to_center(box.position - from) {
    volume = abs(dot(cross(box.u, box.v), box.w));
    normals = {cross(box.v, box.w), cross(box.w, box.u), cross(box.u, box.v)};
    for (int axis = 0; axis < 3; ++axis) {
      Float3& normal = component(normals, axis);
      Float3& side = component(sides, axis);
      normal = normal * times_sign(1.0F, -dot(normal, to_center));
      side = side * times_sign(1.0F, dot(normal, side));
      const Float height = component(heights, axis) = -dot(normal, to_center) - volume;
      const Float squared = length_squared(to_center + side) + length(normal);
      component(shares, axis) = max(height, 0.0F) / (squared * sqrt(squared));
    }
    shares = shares / max(sum(shares), tiny);
  }

  /// Of a direction that meets the face on the chosen axis at `distance`.
  [[nodiscard]] Float pdf(Mask on_x, Mask on_y, Float distance) const {
    const auto pick = [&](const Float3& v) { return select(on_x, v.x, select(on_y, v.y, v.z)); };
    return select(pick(shares) > 0.0F, pick(shares) * square(distance) * distance / (4.0F * pick(heights)),
                  0.0F);
  }
};

LightSample sample_box(const Data& box, const Float3& from, const Vec2<Float>& u) {
  const BoxView view(box, from);
  const auto& [x, y, z] = view.shares;
  const Mask on_x = u.x < x;
  const Mask on_y = ~on_x & ((u.x < x + y) | equal(z, 0.0F));
  const Float along = select(on_x, u.x / x, select(on_y, (u.x - x) / y, (u.x - x - y) / z));
  const Float a = 2.0F * min(along, 1.0F) - 1.0F;
  const Float b = 2.0F * u.y - 1.0F;
  const Float3 place = select(on_x, Float3{1.0F, a, b}, select(on_y, Float3{a, 1.0F, b}, Float3{a, b, 1.0F}));
  const Float3 to_place =
      view.to_center + view.sides.x * place.x + view.sides.y * place.y + view.sides.z * place.z;
  const Float distance = length(to_place);
  const Float pdf = view.pdf(on_x, on_y, distance);
  const Mask is_seen = pdf > 0.0F;
  return {select(is_seen, to_place / distance, Float3{0.0F, 1.0F, 0.0F}), select(is_seen, distance, tiny),
          splat(select(is_seen, 1.0F / pdf, 0.0F)), pdf};
}

struct BoxEntry {
  Float distance;
  Float pdf;  ///< 0 if the ray does not enter.
};

BoxEntry enter_box(const Data& box, const Float3& from, const Float3& direction) {
  const BoxView view(box, from);
  const Float3 speeds =
      each(view.normals, [&](const Float3& normal) { return finite_reciprocal(-dot(normal, direction)); });
  const Float3 near = view.heights * speeds;
  const Float3 far = (view.heights + splat(2.0F * view.volume)) * speeds;
  const Float3 entries = min(near, far);
  const Float enter = largest(entries);
  const Mask on_x = equal(entries.x, enter);
  return {max(enter, 0.0F), select((enter > 0.0F) & (enter <= smallest(max(near, far))),
                                   view.pdf(on_x, ~on_x & equal(entries.y, enter), enter), 0.0F)};
}

}  // namespace

LightSample sample_light(const LightTable& table, const Data& light, const Float3& from, const Vec2<Float>& u,
                         Strategy strategy) {
  LightSample sample{};
  const auto for_kind = [&](Mask present, auto sample_kind) {
    if (any(present)) copy_lanes(present, sample_kind(), sample);
  };
  for_kind(is(light, LightKind::lamp), [&] { return sample_lamp(light, from, u); });
  for_kind(is(light, LightKind::distant), [&] { return sample_distant(light, u); });
  for_kind(is(light, LightKind::piece), [&] { return sample_box(light, from, u); });
  for_kind(is(light, LightKind::ball), [&] { return sample_ball(light, from, u, table.geometry_error); });
  for_kind(is(light, LightKind::disk), [&] { return sample_flat(light, from, u, table.geometry_error); });
  for_kind(is(light, LightKind::rectangle),
           [&] { return sample_rectangle(light, from, u, table.geometry_error, strategy); });
  for_kind(is(light, LightKind::area),
           [&] { return sample_area(light, from, u, table.geometry_error, strategy); });
  for_each_distinct(
      to_word(light.number), is(light, LightKind::environment), [&](std::uint32_t number, Mask same) {
        copy_lanes(same, sample_environment(*table.environments[number].map, u, strategy), sample);
      });
  return sample;
}

Float emitter_pdf(const Data& light, const Float3& from, const Float3& direction, Float distance) {
  const BallView view(light, from);
  Float pdf =
      select(is(light, LightKind::ball), select(view.from_outside, cone_pdf(view.one_minus_cos), 0.0F),
             flat_pdf(light, direction, distance));
  if (const Mask is_area = is(light, LightKind::area); any(is_area))
    pdf = select(is_area, flat_pdf(reaching_part(light, from), direction, distance), pdf);
  if (none(needs_probe(light))) return pdf;
  return select(needs_probe(light), enter_box(light, from, direction).pdf, pdf);
}

Float emitter_entry(const LightTable& table, const Data& light, const RayPacket& ray) {
  const Mask is_within = is(light, LightKind::ball) & ~BallView(light, ray.origin).from_outside;
  const Float before = max(ray.far - margin_at(ray.far, light, table.geometry_error), 0.0F);
  return select(needs_probe(light), enter_box(light, ray.origin, ray.direction).distance,
                select(is_within, 0.0F, before));
}

Float3 emitter_normal(const Data& light, const Float3& point, const Float3& from) {
  const BoxView view(light, point);
  const Float nearest = largest(view.heights);
  const Float3 of_box = select(equal(view.heights.x, nearest), view.normals.x,
                               select(equal(view.heights.y, nearest), view.normals.y, view.normals.z));
  const Float3 of_flat = light.axis * times_sign(1.0F, dot(light.axis, from - point));
  return normalize(
      select(needs_probe(light), of_box, select(is(light, LightKind::ball), -view.to_center, of_flat)));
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
  const Float cell_pmf = pmf(sky.by_excess.row_cdf, row) *
                         pmf(sky.by_excess.column_cdfs, row * (sky.columns + 1) + cell(place.x, sky.columns));
  return {radiance_at(sky, place), pdf_of(sky, cell_pmf, length(local.x, local.z))};
}

AreaCrossing meet_area_light(const LightData<float>& area, const RayPacket& ray) {
  const Float cosine = -dot(ray.direction, area.axis);
  const Float t = dot(ray.origin - area.position, area.axis) / cosine;
  const Float3 offset = ray.at(t) - area.position;
  const Mask is_met = (cosine > 0.0F) & (t > 0.0F) & (t < ray.far) &
                      (abs(dot(offset, area.u)) < length_squared(area.u)) &
                      (abs(dot(offset, area.v)) < length_squared(area.v));
  if (none(is_met)) return {};
  Data own{};
  own.fade = area.fade;
  return {t, area.strength * select(is_met, spread_share(own, cosine), 0.0F)};
}

Float3 backdrop_radiance(const LightTable& table, const LightTable::Sky& sky, const Float3& direction) {
  const Float3 radiance = radiance_at(*sky.map, latitude_longitude(sky.map->to_map.vector(direction)));
  return sky.sun ? radiance + meet_sky_light(table, *sky.sun, direction).radiance : radiance;
}

Word light_at(const LightTable& table, const RayPacket& rays, const SurfacePoint& point, Mask chosen) {
  const Word surface = select(chosen, point.surface, Word(0U));
  const Float first = gather(table.first_emitters.data(), surface);
  const Float last = gather(table.first_emitters.data(), surface + 1U) - 1.0F;
  Word node = to_word(clamp(first + to_float(point.mix.copy), first, last));
  Float3 p = rays.at(distance_to_surface(rays, point));
  if (!table.motions.empty()) {
    const Float motion = gather(table.motion_of_surface.data(), surface);
    for_each_distinct(to_word(motion), chosen & (motion > 0.0F), [&](std::uint32_t number, Mask same) {
      p = select(same, transform_at(table.motions[number - 1], rays.time, same).point(p), p);
    });
  }
  static_assert(sizeof(PieceSplit) == 3 * sizeof(float));
  const PieceSplit& splits = table.splits.front();
  while (true) {
    const Float axis = gather(&splits.axis, node * 3U);
    const Word next = gather(&splits.next, node * 3U);
    const Mask goes_on = chosen & (axis < PieceSplit::is_leaf);
    if (none(goes_on)) return select(chosen, next, Word(LightTable::no_light));
    const Float place = select(axis < 0.5F, p.x, select(axis < 1.5F, p.y, p.z));
    node = select(goes_on, select(place < gather(&splits.offset, node * 3U), next, next + 1U), node);
  }
}

}  // namespace octaray
