#include "integrators/kernels/random_walks.h"

#include <algorithm>

#include "materials/kernels/evaluate_material.h"
#include "media/kernels/free_flight.h"
#include "media/kernels/phase_function.h"

namespace octaray {
namespace {

/// Light goes at least so many times as far between scatterings as a ray starts below the surface.
constexpr float shortest_flight = 16;
/// By this step the light has lost its direction, and an isotropic medium that diffuses alike takes fewer.
constexpr int first_isotropic_step = 8;
constexpr int first_thinned_walk_step = 48;
/// A walk that carries less than this ends at random.
constexpr float least_spared_walk = 0.2F;
/// A shadow ray that would get less than this through is traced at random.
constexpr float least_spared_shadow = 0.05F;

/// The albedo of one scattering that gives a thick slab this colour: van de Hulst's relation, as OpenPBR
/// inverts it.
Float single_scattering_albedo(Float color, Float anisotropy) {
  const Float s = 4.09712F + 4.20863F * color - sqrt(9.59217F + color * (41.6808F + 17.7126F * color));
  return select(color < 1.0F, max((1.0F - square(s)) / (1.0F - anisotropy * square(s)), 0.0F), 1.0F);
}

}  // namespace

RandomWalks::RandomWalks(const IntegratorContext& context, Deliveries& deliveries)
    : context_(context), deliveries_(deliveries) {
  const World& world = context.world;
  if (!world.materials.has().subsurface) return;
  for (std::uint32_t number = 0; number < world.lights.lights.size(); ++number) {
    const LightData<float>& light = world.lights.lights[number];
    const auto holds_it = [&](const Surface& surface) {
      return surface.fill == Fill::translucent &&
             surface.outline.bounds.contains(world.view.position + cast<double>(light.position));
    };
    if ((light.kind == code_of(LightKind::lamp) || light.kind == code_of(LightKind::area)) &&
        std::ranges::any_of(world.surfaces, holds_it))
      inner_lamps_.push_back(number);
  }
}

void RandomWalks::add(const RayPacket& ray, const Contact& entry, const MaterialValues<Float>& material,
                      const Sampler& sampler, const Delivery& carried, Mask chosen) {
  constexpr float sharpest = 0.95F;
  const Float anisotropy = clamp(material.subsurface_anisotropy, -sharpest, sharpest);
  const Float shortest = shortest_flight * (entry.height + entry.clearance);
  // The chosen lanes are numbered as the queue will hold them.
  Word number = 0U;
  auto next = static_cast<std::uint32_t>(next_walks_.rays.size());
  for_each_lane(chosen, [&](int at) { set_lane(number, at, next++); });
  carried_.append(carried, chosen);
  next_walks_.append(
      ray,
      {number, sampler.stream(dimension::walk), splat<Float>(1.0F),
       each(material.subsurface_radius, [&](Float radius) { return 1.0F / max(radius, shortest); }),
       each(material.subsurface_color,
            [&](Float color) { return single_scattering_albedo(color, anisotropy); }),
       anisotropy, 1.0F},
      chosen);
}

std::span<const RandomWalks::Exit> RandomWalks::run(int bounce) {
  exits_.assign(next_walks_.rays.packets().size(), {});
  for (int step = 0; !next_walks_.rays.empty(); ++step) {
    context_.stop_if_cancelled();
    std::swap(walks_, next_walks_);
    next_walks_.clear();
    const float thinning = thinning_at(step, first_thinned_walk_step);
    if (thinning == 0) break;
    const std::span<RayPacket> rays = walks_.packets();
    const std::span<Walk> walks = walks_.payloads.packets();
    for (std::size_t i = 0; i < rays.size(); ++i) {
      Walk& walk = walks[i];
      if (step == first_isotropic_step) {
        const Float3 kept = splat(1.0F) - walk.albedo * walk.anisotropy;
        walk.extinction = walk.extinction * kept;
        walk.albedo = walk.albedo * (1.0F - walk.anisotropy) / kept;
        walk.anisotropy = 0.0F;
      }
      rays[i].far = min(rays[i].far,
                        FreeFlight(walk.extinction * thinning, walk.passed).sample(walk.random.next_pair()));
    }
    const std::span<SurfacePoint> points = room_for(rays.size(), points_);
    context_.tracer.find_whole_points(rays, points, bounce);
    for (std::size_t i = 0; i < rays.size(); ++i)
      take_step(rays[i], walks[i], points[i], step, walks_.rays.filled(i));
  }
  carried_.clear();
  return exits_;
}

Delivery RandomWalks::delivery_of(const Walk& walk, const Float3& light, Float group, Mask chosen) {
  Delivery delivery{};
  for_each_lane(chosen, [&](int to) {
    const std::uint32_t number = lane(walk.number, to);
    copy_lane(carried_.packets()[number / lanes], static_cast<int>(number % lanes), delivery, to);
  });
  return {delivery.sample, delivery.lobes, group, delivery.light * walk.passed * light};
}

void RandomWalks::sample_lamp(const RayPacket& ray, Walk& walk, const Float3& rates, Mask chosen) {
  const LightTable& lights = context_.world.lights;
  const auto lamps = static_cast<float>(inner_lamps_.size());
  const auto [choice, survival] = walk.random.next_pair();
  load_lights(lights, gather(inner_lamps_.data(), to_word(min(choice * lamps, lamps - 1))), ray.time, chosen,
              lamp_);
  const Float3 place = ray.at(ray.far);
  const LightSample sample = sample_light(lights, lamp_, place, walk.random.next_pair(), Strategy::alone);
  const Float3 passed = each(rates, [&](Float rate) { return exp(-rate * sample.distance); });
  const Float odds = min(largest(passed) / least_spared_shadow, 1.0F);
  chosen = chosen & (survival < odds);
  const Float phase = PhaseFunction(walk.anisotropy).evaluate(dot(ray.direction, sample.direction));
  deliveries_.deliver_if_unblocked(
      {place, sample.direction, sample.distance, ray.time},
      delivery_of(walk, sample.weight * passed * (phase * lamps / odds), lamp_.light_group, chosen), chosen,
      /*is_clear=*/true);
}

Float RandomWalks::solids_at(const Float3& place, const RayPacket& ray) {
  solids_.clear();
  context_.tracer.list_solids_at({&place, 1}, {&ray, 1}, layers::translucent, solids_);
  Float total = 0.0F;
  for (const Containment& solid : solids_) {
    if (context_.world.materials[solid.surface].has_subsurface())
      total = total + select(solid.chosen, 1.0F, 0.0F);
  }
  return total;
}

void RandomWalks::take_step(RayPacket& ray, Walk& walk, const SurfacePoint& point, int step, Mask active) {
  const float thinning = thinning_at(step, first_thinned_walk_step);
  const Float3 rates = walk.extinction * thinning;
  const Mask collides = ~point.found();
  walk.passed = walk.passed * each(rates, [&](Float rate) { return exp(-rate * ray.far); }) *
                select(collides, rates * thinned_albedo(walk.albedo, thinning), splat(1.0F)) /
                FreeFlight(rates, walk.passed).pdf(ray.far, collides);
  if (!inner_lamps_.empty()) sample_lamp(ray, walk, rates, active & collides);
  const Vec2<Float> u = walk.random.next_pair();
  RayPacket next{ray.at(ray.far), PhaseFunction(walk.anisotropy).sample(ray.direction, u), unlimited,
                 ray.time};

  if (any(point.found())) {
    const MaterialTable& materials = context_.world.materials;
    Mask is_skin(false);
    Mask is_crossed(false);
    for_each_distinct(point.surface, point.found(), [&](std::uint32_t surface, Mask same) {
      if (materials[surface].has_subsurface()) is_skin = is_skin | same;
      if (materials[surface].has_subsurface() || materials[surface].surface->fill == Fill::glass)
        is_crossed = is_crossed | same;
    });
    walk.solids = walk.solids + select(is_skin, times_sign(1.0F, -dot(point.normal, ray.direction)), 0.0F);
    // A walk loses count where a solid is thinner than its faces are exact, and then seems to enter another.
    if (const Mask enters = active & is_skin & (dot(point.normal, ray.direction) < 0.0F); any(enters))
      walk.solids =
          select(enters, solids_at(select(enters, point_beyond(ray, point), splat<Float>(nowhere)), ray),
                 walk.solids);
    const Mask exits = is_skin & (walk.solids < 1.0F);
    const Exit exit{point_beyond(ray, point), -context_.tracer.shading_normal(ray, point), walk.passed};
    for_each_lane(exits, [&](int from) {
      const std::uint32_t number = lane(walk.number, from);
      copy_lane(exit, from, exits_[number / lanes], static_cast<int>(number % lanes));
    });
    active = active & ~exits;
    copy_lanes(is_crossed, {exit.place, ray.direction, unlimited, ray.time}, next);
    // Anything opaque that lies in the solid, or that it stands on, is taken as matte.
    if (const Mask bounces = point.found() & ~is_crossed; any(bounces)) {
      evaluate_material(materials, point.surface, bounces, point, material_);
      if (const Mask glows = active & bounces & (largest(material_.emission) > 0.0F); any(glows))
        deliveries_.deliver(delivery_of(walk, material_.emission, material_.light_group, glows), glows);
      walk.passed = select(bounces, walk.passed * material_.color, walk.passed);
      copy_lanes(
          bounces,
          {point_before(ray, point), sample_cosine_about(facing_normal(ray, point), u), unlimited, ray.time},
          next);
    }
  }
  const Float survival = min(largest(walk.passed) / least_spared_walk, 1.0F);
  active = active & (walk.random.next() < survival);
  walk.passed = walk.passed / survival;
  next_walks_.append(next, walk, active);
}

}  // namespace octaray
