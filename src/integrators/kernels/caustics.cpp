#include "integrators/kernels/caustics.h"

#include "media/kernels/phase_function.h"

namespace octaray {
namespace {

/// Scattered rays find a light well enough by themselves if it is sampled with a lower pdf than this.
constexpr float least_solved_pdf = 1;
/// A widened light is met by this share of the scattered rays, over the root of the samples. At 64 samples it
/// is 25 degrees in radius to a diffuse surface, and one hit adds a twelfth of what the light gives in the
/// open.
constexpr float widened_share_at_one_sample = 1.5F;
constexpr float widest_solid_angle = 1;
/// A light that covers a larger solid angle from the last face is too near it to be taken for a point.
constexpr float widest_from_glass = 0.1F;
/// With more lights, a ray is tried against only one of them.
constexpr std::size_t most_tried_lights = 8;
constexpr std::size_t fewest_worth_solving = 2048;
/// In radians. The solver's direction is this uncertain where light is focused most.
constexpr float same_way = 0.03F;
/// A light sample that sees an emitter at a graze may be turned to see it this many times better, and no
/// more, or it would be a firefly.
constexpr float most_foreshortening = 4;

/// To the end of the leg's last ray.
Connection connection_to(const Leg& leg, const RayPacket& last) {
  const Mask is_distant = last.far >= unlimited;
  const Float3 to_source = last.at(last.far) - leg.origin;
  const Float3 straight = select(is_distant, last.direction, normalize(to_source));
  return {leg.origin, straight,   straight,  {}, select(is_distant, unlimited, length(to_source)),
          last.time,  leg.medium, leg.facets};
}

Mask is_tried(const Float3& horizon, const Float3& straight) { return dot(horizon, straight) >= 0.0F; }

/// Suns and skies are outside all media.
Float3 from_source(const Medium& medium, Float distance) {
  return medium.transmittance(distance) * select(distance < unlimited, medium.source_weight(), 1.0F);
}

}  // namespace

LightOdds LightOdds::of_emitter(const LightData<Float>& light, Float pmf, const Float3& origin,
                                const RayPacket& last) {
  const Float3 point = last.at(last.far);
  const Float distance = length(point - origin);
  const Float3 straight = (point - origin) / distance;
  const Float3 normal = emitter_normal(light, point, origin);
  const Float cosine = -dot(normal, straight);
  const Float last_cosine = -dot(normal, last.direction);
  const Mask counts = (last.far > 0.0F) & (last_cosine > 0.0F) & (last_cosine < most_foreshortening * cosine);
  return {pmf, emitter_pdf(light, origin, straight, distance),
          emitter_pdf(light, last.origin, last.direction, last.far),
          select(counts, last_cosine / cosine * square(distance / last.far), 0.0F)};
}

Caustics::Caustics(const IntegratorContext& context, Deliveries& deliveries)
    : context_(context),
      lights_(context.world.lights),
      deliveries_(deliveries),
      solver_(context),
      widened_share_(widened_share_at_one_sample /
                     sqrt(static_cast<float>(context.world.scene.image.samples))),
      tries_every_light_(lights_.lights.size() <= most_tried_lights) {}

/// It is 1 over the solid angle that a light would have to be widened to, for a ray to meet it as often.
Float Caustics::widened_pdf(Float pmf, Float pdf) const { return tries_every_light_ ? pdf : pdf * pmf; }

Mask Caustics::is_small(Float pmf, Float pdf) const { return widened_pdf(pmf, pdf) > least_solved_pdf; }

Mask Caustics::is_widened(const LightOdds& odds, Float scattering_pdf) const {
  return is_small(odds.pmf, min(odds.pdf, odds.last_pdf * widest_from_glass)) &
         (widened_pdf(odds.pmf, odds.pdf) * widened_share_ > scattering_pdf);
}

void Caustics::sample_light(const LightRequest& request, const Delivery& straight, Mask chosen) {
  if (any(chosen)) pending_.emplace_back(request, straight, chosen);
}

void Caustics::meet_light(const Leg& leg, const RayPacket& ray, const LightOdds& odds,
                          const Delivery& delivery, Mask chosen) {
  chosen = chosen & ~is_widened(odds, leg.pdf) & (largest(delivery.light) > 0.0F);
  const Mask is_sampled = is_small(odds.pmf, odds.pdf) & (odds.growth > 0.0F);
  deliveries_.deliver(delivery, chosen & ~is_sampled);
  // The light is already known to be in sight.
  const RayPacket arrived{ray.origin, ray.direction, 0.0F, ray.time};
  claim(leg, connection_to(leg, ray),
        {leg.direction, odds.pmf * odds.pdf / (leg.pdf * odds.growth), arrived, 0.0F, 0.0F, delivery},
        chosen & is_sampled);
}

void Caustics::meet_widened_light(const Leg& leg, const RayPacket& ray, const Medium& medium,
                                  const Vec2<Float>& u, Float choice, const Delivery& delivery, Mask chosen) {
  if (!tries_every_light_) {
    const Float pmf =
        sample_light_source(lights_, leg.origin, ray.time, leg.receiver, choice, chosen, light_);
    chosen = chosen & (pmf > 0.0F);
    return meet_widened(leg, ray, medium, u, pmf, delivery, chosen);
  }
  for (const LightData<float>& light : lights_.lights) {
    broadcast(Mask(true), light, light_);
    if (lights_.has_moving_emitters) move_lights(lights_, ray.time, chosen, light_);
    meet_widened(leg, ray, medium, u, 1.0F, delivery, chosen);
  }
}

void Caustics::meet_widened(const Leg& leg, const RayPacket& ray, const Medium& medium, const Vec2<Float>& u,
                            Float pmf, const Delivery& delivery, Mask chosen) {
  const LightSample sample = octaray::sample_light(lights_, light_, ray.origin, u, Strategy::combined);
  // A lamp that is close behind the glass needs a wider angle there, for the same from the leg's origin.
  const Float nearness = square(1.0F + length(ray.origin - leg.origin) / sample.distance);
  const Float solid_angle = min(min(widened_share_ / leg.pdf, widest_solid_angle) * nearness, pi);
  chosen = chosen & in_cone(ray.direction, sample.direction, solid_angle / (2 * pi));
  if (none(chosen)) return;
  const RayPacket to_light{ray.origin, sample.direction, sample.distance, ray.time};
  LightOdds odds = LightOdds::of_sky(pmf, sample.pdf);
  if (any(chosen & is_emitter(light_)))
    copy_lanes(is_emitter(light_), LightOdds::of_emitter(light_, pmf, leg.origin, to_light), odds);
  const Float projected = solid_angle * (1.0F - solid_angle / (4 * pi));
  const Float3 light =
      delivery.light * sample.weight * from_source(medium, sample.distance) / (pmf * projected);
  chosen = chosen & is_widened(odds, leg.pdf) & (largest(light) > 0.0F);
  const Claim widened{leg.direction, infinity,
                      to_light,      light_.kind,
                      light_.number, {delivery.sample, delivery.lobes, light_.light_group, light}};

  // The solver should be as likely to find this way as it is to find its like to the true light. So it starts
  // as far from the answer: towards that, turned by what flat faces would make of the widening.
  Connection connection = connection_to(leg, {ray.origin, ray.direction, sample.distance, ray.time});
  const Float3 truly = connection_to(leg, to_light).straight;
  connection.guess = normalize(truly + (connection.straight - truly) * (medium.ior / leg.medium.ior));
  connection.fallback = truly;
  claim(leg, connection, widened, chosen);
}

void Caustics::claim(const Leg& leg, const Connection& connection, const Claim& claim, Mask chosen) {
  if (none(chosen)) return;
  const Mask may_be_solved = chosen & equal(leg.reflections, 0.0F) & is_tried(leg.horizon, connection.guess);
  grant(claim, chosen & ~may_be_solved);
  claims_.append(claim, may_be_solved);
  claimed_connections_.append(connection, may_be_solved);
}

void Caustics::grant(const Claim& claim, Mask chosen) {
  if (none(chosen)) return;
  deliveries_.deliver(claim.delivery, chosen & equal(claim.ray.far, 0.0F));
  LightData<Float> light;
  light.kind = claim.kind;
  light.number = claim.emitter;
  light.radius = unlimited;
  deliveries_.deliver_from(light, claim.ray, claim.delivery, chosen & (claim.ray.far > 0.0F),
                           /*is_clear=*/false);
}

void Caustics::deliver_refracted(const LightRequest& request, const RefractedPath& path) {
  const Mask found = (path.focusing > 0.0F) & is_tried(request.horizon, path.first_direction);
  if (none(found)) return;
  const Float3 wi = request.frame.to_local(path.first_direction);
  Scattering scattering = request.bsdf.evaluate(wi);
  Lobes lobes = Lobes::of(scattering.diffuse, scattering.value, wi.z < 0.0F);
  if (const Mask is_in_volume = request.is_in_volume > 0.0F; any(is_in_volume)) {
    const Float phase = PhaseFunction(request.anisotropy).evaluate(wi.z);
    copy_lanes(is_in_volume, {splat(phase), {}, phase}, scattering);
    copy_lanes(is_in_volume, {Lobes::in_volume}, lobes);
  }
  const Connection& connection = request.connection;
  // What a lamp or a sky gives is known from anywhere. Of an emitter, the point that was sampled must be
  // kept.
  const LightSample sample =
      octaray::sample_light(lights_, request.light, path.last_point, request.u, Strategy::combined);
  RayPacket last{path.last_point, sample.direction, sample.distance, connection.time};
  LightOdds odds = LightOdds::of_sky(request.pmf, request.pdf);
  Float3 weight = sample.weight;
  if (const Mask on_emitter = is_emitter(request.light); any(found & on_emitter)) {
    const Float3 to_point = connection.origin - path.last_point + connection.straight * connection.distance;
    const RayPacket to_sampled{last.origin, normalize(to_point), length(to_point), last.time};
    copy_lanes(on_emitter, LightOdds::of_emitter(request.light, request.pmf, connection.origin, to_sampled),
               odds);
    // A tiny one is taken whole, as it looks from the last direction: no scattered ray will meet the rest.
    const Float3 as_far = to_sampled.at(to_sampled.far - connection.distance);
    const Float3 whole =
        octaray::sample_light(lights_, request.light, as_far, request.u, Strategy::combined).weight *
        square(connection.distance / to_sampled.far);
    const Mask is_tiny = is_widened(odds, scattering.pdf);
    weight = select(on_emitter, select(is_tiny, whole, request.weight * odds.growth), weight);
    copy_lanes(on_emitter & ~is_tiny, to_sampled, last);
  }
  const Float share =
      select(is_widened(odds, scattering.pdf), 1.0F,
             power_heuristic(request.pmf * request.pdf, scattering.pdf * path.focusing * odds.growth));
  const Delivery& before = request.delivery;
  const Float3 light = before.light * scattering.value * path.passed *
                       from_source(path.last_medium, last.far) * weight *
                       (path.focusing * share / request.pmf);
  deliveries_.deliver_from(request.light, last,
                           {before.sample, before.lobes.then(lobes), before.group, light}, found,
                           /*is_clear=*/true);
}

void Caustics::sort_light_samples(int bounce) {
  straight_rays_.clear();
  for (const auto& [request, straight, chosen] : pending_) {
    const Connection& to_light = request.connection;
    const Mask is_wanted = (largest(straight.light) > 0.0F) | (is_small(request.pmf, request.pdf) &
                                                               is_tried(request.horizon, to_light.straight));
    straight_rays_.push_back({to_light.origin, to_light.straight,
                              select(chosen & is_wanted, to_light.distance, 0.0F), to_light.time});
  }
  const auto passed =
      context_.tracer.transmittance(straight_rays_, RayKind::scattered, bounce, layers::see_through);
  for (std::size_t i = 0; auto& [request, straight, chosen] : pending_) {
    const Connection& to_light = request.connection;
    const Mask is_clear = passed[i++].x > 0.0F;
    straight.light = straight.light * from_source(to_light.medium, to_light.distance);
    deliveries_.deliver_from(request.light,
                             {to_light.origin, to_light.straight, to_light.distance, to_light.time}, straight,
                             chosen & is_clear, /*is_clear=*/true);
    const Mask is_refracted = chosen & ~is_clear & is_small(request.pmf, request.pdf) &
                              is_tried(request.horizon, to_light.straight);
    requests_.append(request, is_refracted);
    connections_.append(to_light, is_refracted);
  }
  pending_.clear();
}

void Caustics::flush(int bounce, bool is_last) {
  sort_light_samples(bounce);
  if (!is_last && connections_.size() + claimed_connections_.size() < fewest_worth_solving) return;

  for (std::size_t i = 0;
       const RefractedPath& path : solver_.solve(connections_, /*casts_shadows=*/true, bounce))
    deliver_refracted(requests_.packets()[i++], path);
  requests_.clear();
  connections_.clear();

  for (std::size_t i = 0;
       const RefractedPath& path : solver_.solve(claimed_connections_, /*casts_shadows=*/false, bounce)) {
    Claim& claim = claims_.packets()[i];
    const Mask is_solved =
        (path.focusing > 0.0F) & (length(path.first_direction - claim.first_direction) < same_way);
    claim.delivery.light =
        claim.delivery.light * select(is_solved, power_heuristic(path.focusing, claim.pdf_ratio), 1.0F);
    grant(claim, claims_.filled(i++));
  }
  claims_.clear();
  claimed_connections_.clear();
}

}  // namespace octaray
