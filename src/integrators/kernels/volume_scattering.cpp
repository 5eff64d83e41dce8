#include "integrators/kernels/volume_scattering.h"

#include "lights/kernels/equiangular.h"
#include "media/kernels/free_flight.h"
#include "media/kernels/phase_function.h"
#include "world/kernels/volume_tracer.h"

namespace octaray {
namespace {

/// Where volumes take more than this share of a camera ray, their walks make most of its noise, and it gets
/// so many of them.
constexpr float least_split_share = 0.75F;
constexpr int split_paths = 2;

/// The pairs of dimensions that each step draws for its flight.
enum class FlightDraw : std::uint32_t { in_volumes, in_medium, count };

std::uint32_t dimension_of(int step, FlightDraw what) {
  return dimension::flights +
         static_cast<std::uint32_t>(step) * static_cast<std::uint32_t>(FlightDraw::count) +
         static_cast<std::uint32_t>(what);
}

}  // namespace

VolumeScattering::VolumeScattering(const IntegratorContext& context, Deliveries& deliveries,
                                   Caustics& caustics)
    : context_(context),
      lights_(context.world.lights),
      has_(context.world.materials.has()),
      deliveries_(deliveries),
      caustics_(caustics),
      is_needed_(context.world.has_volumes() || has_.murky_glass || !context.world.halos.empty()),
      aims_at_lamps_(lights_.tree.clusters.size() > lights_.tree.far_clusters &&
                     context.world.scene.integrator.max_bounces > 0),
      halos_(context.world) {}

std::pair<Float, Float> VolumeScattering::aim_at_lamp(const Haze& haze, const Sampler& sampler) {
  const auto [along, choice] = sampler.pair(dimension::haze_lamp);
  const Float pmf = sample_light_source(lights_, haze.ray, choice, haze.passed < 1.0F, light_);
  const Equiangular places(haze.ray, light_);
  const Float t = places.sample(along);
  return {t, select(haze.passed < 1.0F, pmf * places.pdf(t), 0.0F)};
}

void VolumeScattering::begin_wave(const Wave& wave) {
  if (!aims_at_lamps_ || wave.hazes.empty()) return;
  lamp_rays_.clear();
  flights_.clear();
  for (std::size_t i = 0; const Haze& haze : wave.hazes) {
    const Sampler& sampler = wave.samplers[i++];
    const auto [t, pdf] = aim_at_lamp(haze, sampler);
    lamp_rays_.push_back({haze.ray.origin, haze.ray.direction, select(pdf > 0.0F, t, 0.0F), haze.ray.time});
    constexpr float least_lit = 1e-6F;
    flights_.push_back({least_lit, sampler.stream(dimension::haze_lamp)});
  }
  context_.tracer.volumes()->track(
      lamp_rays_, flights_,
      {.kind = RayKind::camera, .bounce = 0, .wanted = VolumeTracer::Wanted::ends, .retraces = true});
}

void VolumeScattering::sample_lamp(const Wave& wave, std::size_t packet, MediumPath path) {
  const RayPacket& ray = lamp_rays_[packet];
  const Flight& flight = flights_[packet];
  const Mask chosen = flight.passed * flight.point.density > 0.0F;
  if (none(chosen)) return;
  const Float pdf = aim_at_lamp(wave.hazes[packet], path.sampler).second;
  path.sampler = path.sampler.skipped(dimension::second_path).skipped(dimension::second_path);
  path.receiver = Receiver::matte({});
  path.throughput = path.throughput * path.medium.transmittance(ray.far) * flight.point.albedo;
  const Float pmf = light_pmf(lights_, ray.at(ray.far), path.receiver, light_.cluster, light_.trail, chosen);
  // The pdf of a collision is about the density, wherever enough light gets through to matter.
  const Float other_pdf = flight.point.density * pmf;
  connect({ray, flight.point, 0.0F}, path, pmf,
          flight.passed * other_pdf / pdf * power_heuristic(pdf, other_pdf), 0, chosen);
}

Mask VolumeScattering::leave_camera(const Wave& wave, std::size_t packet, MediumPath& path) {
  if (!wave.hazes.empty()) {
    const Haze& haze = wave.hazes[packet];
    if (aims_at_lamps_) sample_lamp(wave, packet, path);
    MediumPath split = path;
    split.sampler = path.sampler.skipped(dimension::second_path);
    split.throughput = path.throughput * (split.first_throughput = 1.0F - haze.passed);
    split.likely_density = haze.even_density;
    collisions_.append(
        {{haze.ray.origin, haze.ray.direction, haze.distance, haze.ray.time}, haze.point, haze.ray.far},
        haze.collides);
    paths_.append(split, haze.collides);
    path.throughput = path.throughput * (path.first_throughput = haze.passed);
  }
  if (!has_.murky_glass) return Mask(false);
  RayPacket ray = wave.rays[packet];
  const Mask collides =
      fly_through_medium(ray, path, path.sampler.pair(dimension_of(0, FlightDraw::in_medium)));
  end_flight_in_medium(ray, path, collides);
  return collides;
}

Mask VolumeScattering::fly_through_medium(RayPacket& ray, const MediumPath& path, const Vec2<Float>& u) {
  const Float distance = FreeFlight(path.medium.scattering, path.throughput).sample(u);
  const Mask collides = distance < ray.far;
  ray.far = min(ray.far, distance);
  return collides;
}

void VolumeScattering::end_flight_in_medium(const RayPacket& ray, MediumPath& path, Mask collides) {
  const Medium& medium = path.medium;
  const Float pdf = FreeFlight(medium.scattering, path.throughput).pdf(ray.far, collides);
  path.throughput = select(largest(medium.scattering) > 0.0F, path.throughput / pdf, path.throughput);
  collisions_.append({ray, {0.0F, medium.scattering, medium.anisotropy}, 0.0F}, collides);
  paths_.append(path, collides);
}

void VolumeScattering::track(std::span<RayPacket> rays, std::span<const MediumPath> paths, int step) {
  const std::uint32_t own_dimension = dimension_of(step, FlightDraw::in_volumes);
  const float thinned = thinning_at(step, VolumeTracer::first_thinned_step) /
                        (thinning_at(step - 1, VolumeTracer::first_thinned_step) + tiny);
  flights_.clear();
  for (const MediumPath& path : paths)
    flights_.push_back({1.0F - path.sampler.pair(own_dimension).x, path.sampler.stream(own_dimension),
                        path.likely_density * thinned});
  GlowSink glow;
  if (has_.glowing_volumes) {
    glow = [&](std::size_t packet, Mask chosen, const Float3& light, Float t, float group) {
      const Medium& medium = paths[packet].medium;
      deliveries_.deliver(
          paths[packet].carrying(light * medium.transmittance(t) * medium.source_weight(), group), chosen);
    };
  }
  context_.tracer.volumes()->track(rays, flights_,
                                   {RayKind::scattered, step, VolumeTracer::Wanted::collisions, glow});
}

/// Halos are seen in mirrors and through glass, but light nothing.
void VolumeScattering::add_halos(std::span<const RayPacket> rays, std::span<const MediumPath> paths) {
  sights_.clear();
  for (std::size_t i = 0; const RayPacket& ray : rays) {
    const Mask is_sharp = paths[i++].leg.pdf >= vast;
    sights_.push_back(
        {{ray.origin, ray.direction, select(is_sharp, ray.far, 0.0F), ray.time}, unlimited, 1.0F});
  }
  halos_.gather(sights_, layers::all, [&](std::size_t packet, const Float3& light, float group) {
    deliveries_.deliver(paths[packet].carrying(light, group), Mask(true));
  });
}

std::span<const Mask> VolumeScattering::collide(std::span<RayPacket> rays, std::span<MediumPath> paths,
                                                int step) {
  collided_.assign(rays.size(), Mask(false));
  for (std::size_t i = 0; i < rays.size() && has_.murky_glass; ++i)
    collided_[i] = fly_through_medium(rays[i], paths[i],
                                      paths[i].sampler.pair(dimension_of(step, FlightDraw::in_medium)));
  const bool has_volumes = context_.tracer.volumes() != nullptr;
  if (has_volumes) track(rays, paths, step);
  if (!context_.world.halos.empty()) add_halos(rays, paths);
  for (std::size_t i = 0; i < rays.size(); ++i) {
    const Mask in_volume = has_volumes ? flights_[i].collides : Mask(false);
    if (has_.murky_glass) end_flight_in_medium(rays[i], paths[i], collided_[i] & ~in_volume);
    if (!has_volumes) continue;
    paths[i].likely_density = select(in_volume, flights_[i].likely_density, 0.0F);
    collisions_.append({rays[i], flights_[i].point, 0.0F}, in_volume);
    paths_.append(paths[i], in_volume);
    collided_[i] = collided_[i] | in_volume;
  }
  return collided_;
}

void VolumeScattering::connect(const Collision& collision, const MediumPath& path, Float pmf, Float weight,
                               int step, Mask chosen) {
  const RayPacket& ray = collision.ray;
  const Float3 place = ray.at(ray.far);
  const Vec2<Float> u = draw(path.sampler, step, Draw::light_position);
  const LightSample sample = sample_light(lights_, light_, place, u, Strategy::combined);
  const Float phase =
      PhaseFunction(collision.point.anisotropy).evaluate(dot(ray.direction, sample.direction));
  Delivery straight = path.carrying(sample.combined_with(phase, pmf) * (phase * weight), light_.light_group);
  straight.lobes = path.lobes.then({Lobes::in_volume});
  if (!has_.glass)
    return deliveries_.deliver_from(light_, {place, sample.direction, sample.distance, ray.time}, straight,
                                    chosen, /*is_clear=*/true);
  caustics_.sample_light({Caustics::connection_from(path.leg_from(place, step), sample, ray.time),
                          {},
                          {},
                          ShadingFrame::around(ray.direction),
                          1.0F,
                          collision.point.anisotropy,
                          light_,
                          u,
                          pmf,
                          sample.pdf,
                          sample.weight,
                          path.carrying(splat(weight), light_.light_group)},
                         straight, chosen);
}

void VolumeScattering::sample_any_light(const Collision& collision, const MediumPath& path, int step,
                                        Mask chosen) {
  const RayPacket& ray = collision.ray;
  const Float choice = lights_.lights.size() > 1 ? draw(path.sampler, step, Draw::light_and_lobe).x : 0.0F;
  const Float pmf =
      sample_light_source(lights_, ray.at(ray.far), ray.time, path.receiver, choice, chosen, light_);
  Float weight = 1.0F;
  if (const Mask is_shared = chosen & (collision.camera_far > 0.0F); aims_at_lamps_ && any(is_shared)) {
    const RayPacket whole{ray.origin, ray.direction, collision.camera_far, ray.time};
    const Float other_pmf = light_pmf(lights_, whole, light_.cluster, light_.trail, is_shared);
    weight = select(
        is_shared & (other_pmf > 0.0F),
        power_heuristic(collision.point.density * pmf, other_pmf * Equiangular(whole, light_).pdf(ray.far)),
        1.0F);
  }
  connect(collision, path, pmf, weight, step, chosen & (pmf > 0.0F));
}

void VolumeScattering::send_on(const Collision& collision, MediumPath& path, int step, Mask chosen,
                               RayQueue<MediumPath>& onward) {
  const RayPacket& ray = collision.ray;
  const PhaseFunction phase(collision.point.anisotropy);
  const RayPacket next{ray.at(ray.far),
                       phase.sample(ray.direction, draw(path.sampler, step, Draw::direction)), unlimited,
                       ray.time};
  path.lobes = path.lobes.then({Lobes::in_volume});
  path.sight = sight::lost;
  path.pdf = phase.evaluate(dot(ray.direction, next.direction));
  path.leg = path.leg_from(next.origin, step);
  path.leg.direction = next.direction;
  path.leg.pdf = path.pdf;
  path.facets = path.leg.facets;
  if (step >= first_roulette_bounce)
    chosen = chosen & path.survives(draw(path.sampler, step, Draw::survival_and_surface).x, Mask(true));
  onward.append(next, path, chosen);
}

bool VolumeScattering::scatter(int step, RayQueue<MediumPath>& onward) {
  if (collisions_.empty()) return false;
  const Integrator& settings = context_.world.scene.integrator;
  for (std::size_t i = 0; const Collision& collision : collisions_.packets()) {
    MediumPath& path = paths_.packets()[i];
    const RayPacket& ray = collision.ray;
    path.bounces = path.bounces + (spares_media(settings) ? 0.0F : 1.0F);
    path.throughput = path.throughput * path.medium.transmittance(ray.far) * collision.point.albedo;
    const Mask active = collisions_.filled(i++) & (path.bounces <= static_cast<float>(settings.max_bounces)) &
                        (largest(path.throughput) > 0.0F);
    if (none(active)) continue;
    path.receiver = Receiver::matte({});
    if (!lights_.lights.empty()) sample_any_light(collision, path, step, active);

    if (step > 0) {
      send_on(collision, path, step, active, onward);
      continue;
    }
    const Mask splits = active & (path.first_throughput > least_split_share) & (collision.camera_far > 0.0F);
    path.first_throughput = largest(path.throughput) / path.first_throughput;
    for (int part = 0; part < split_paths && any(splits); ++part) {
      MediumPath own = path;
      own.sampler = path.sampler.split(part, split_paths);
      own.throughput = path.throughput / float{split_paths};
      own.first_throughput = path.first_throughput / float{split_paths};
      send_on(collision, own, step, splits, onward);
    }
    if (any(active & ~splits)) send_on(collision, path, step, active & ~splits, onward);
  }
  collisions_.clear();
  paths_.clear();
  return true;
}

}  // namespace octaray
