#include "integrators/kernels/caustics.h"

namespace octaray {
namespace {

/// Scattered rays find a light well enough by themselves if it is sampled with a lower pdf than this.
constexpr float least_solved_pdf = 1;
/// A widened light is met by this share of the scattered rays, over the root of the samples. At 64 samples it
/// is 25 degrees in radius to a diffuse surface, and one hit adds a twelfth of what the light gives in the
/// open.
constexpr float widened_share_at_one_sample = 1.5F;
constexpr float widest_solid_angle = 1;
/// With more lights, a ray is tried against only one of them.
constexpr std::size_t most_tried_lights = 8;
constexpr std::size_t fewest_worth_solving = 2048;
/// In radians. The solver's direction is this uncertain where light is focused most.
constexpr float same_way = 0.03F;

Mask is_tried(const Float3& horizon, const Float3& straight) { return dot(horizon, straight) >= 0.0F; }

/// Suns and skies are outside all media.
Float3 from_source(const Medium& medium, Float distance) {
  return medium.transmittance(distance) * select(distance < unlimited, medium.source_weight(), 1.0F);
}

}  // namespace

Caustics::Caustics(const IntegratorContext& context, Deliveries& deliveries)
    : context_(context),
      lights_(context.world.lights),
      deliveries_(deliveries),
      solver_(context),
      widened_share_(widened_share_at_one_sample /
                     sqrt(static_cast<float>(context.world.scene.image.samples))),
      tries_every_light_(lights_.lights.size() <= most_tried_lights) {}

/// It is 1 over the solid angle that a light would have to be widened to, for a ray to meet it as often.
Float Caustics::widened_pdf(const LightOdds& odds) const {
  return tries_every_light_ ? odds.pdf : odds.pdf * odds.pmf;
}

Mask Caustics::is_solved_for(const LightOdds& odds) const { return widened_pdf(odds) > least_solved_pdf; }

Mask Caustics::is_widened(const LightOdds& odds, Float scattering_pdf) const {
  return is_solved_for(odds) & (widened_pdf(odds) * widened_share_ > scattering_pdf);
}

void Caustics::sample_light(const LightRequest& request, const Delivery& straight, Mask chosen) {
  if (any(chosen)) pending_.push_back({request, straight, chosen});
}

void Caustics::meet_light(const Leg& leg, const RayPacket& ray, Float distance, const LightOdds& odds,
                          const Delivery& delivery, Mask chosen) {
  deliveries_.deliver(delivery, chosen & ~is_solved_for(odds));
  // The light is already known to be in sight.
  const RayPacket arrived{ray.origin, ray.direction, 0.0F, ray.time};
  claim(leg, ray, distance, {leg.direction, odds.pmf * odds.pdf / leg.pdf, arrived, 0.0F, 0.0F, delivery},
        chosen & is_solved_for(odds) & ~is_widened(odds, leg.pdf) & (largest(delivery.light) > 0.0F));
}

void Caustics::meet_widened_light(const Leg& leg, const RayPacket& ray, const Medium& medium,
                                  const Vec2<Float>& u, Float choice, const Delivery& delivery, Mask chosen) {
  if (!tries_every_light_) {
    const Float pmf = sample_light_source(lights_, leg.origin, choice, chosen, light_);
    return meet_widened(leg, ray, medium, u, pmf, delivery, chosen);
  }
  for (const LightData<float>& light : lights_.lights) {
    broadcast(Mask(true), light, light_);
    meet_widened(leg, ray, medium, u, 1.0F, delivery, chosen);
  }
}

void Caustics::meet_widened(const Leg& leg, const RayPacket& ray, const Medium& medium, const Vec2<Float>& u,
                            Float pmf, const Delivery& delivery, Mask chosen) {
  const LightSample sample = octaray::sample_light(lights_, light_, ray.origin, u);
  // A lamp that is close behind the glass needs a wider angle there, for the same from the leg's origin.
  const Float nearness = square(1.0F + length(ray.origin - leg.origin) / sample.distance);
  const Float solid_angle = min(min(widened_share_ / leg.pdf, widest_solid_angle) * nearness, pi);
  chosen = chosen & in_cone(ray.direction, sample.direction, solid_angle / (2 * pi));
  if (none(chosen)) return;
  Float pdf = sample.pdf;
  if (const Mask on_emitter = light_.kind >= code_of(LightKind::ball); any(chosen & on_emitter)) {
    const Float3 straight = ray.origin + sample.direction * sample.distance - leg.origin;
    pdf = select(on_emitter, emitter_pdf(light_, leg.origin, normalize(straight), length(straight)), pdf);
  }
  const Float projected = solid_angle * (1.0F - solid_angle / (4 * pi));
  const Float3 light =
      delivery.light * sample.weight * from_source(medium, sample.distance) / (pmf * projected);
  claim(leg, ray, sample.distance,
        {leg.direction,
         infinity,
         {ray.origin, sample.direction, sample.distance, ray.time},
         light_.kind,
         light_.number,
         {delivery.sample, delivery.lobes, light_.light_group, light}},
        chosen & is_widened({pmf, pdf}, leg.pdf) & (largest(light) > 0.0F));
}

/// The source is taken to be `distance` along the leg's last ray.
void Caustics::claim(const Leg& leg, const RayPacket& ray, Float distance, const Claim& claim, Mask chosen) {
  if (none(chosen)) return;
  const Mask is_distant = distance >= unlimited;
  const Float3 to_source = ray.at(distance) - leg.origin;
  const Connection connection{leg.origin,
                              select(is_distant, ray.direction, normalize(to_source)),
                              select(is_distant, unlimited, length(to_source)),
                              ray.time,
                              leg.medium,
                              leg.facets};
  const Mask may_be_solved =
      chosen & equal(leg.reflections, 0.0F) & is_tried(leg.horizon, connection.straight);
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
  deliveries_.deliver_from(light, claim.ray, claim.delivery, chosen & (claim.ray.far > 0.0F),
                           /*is_clear=*/false);
}

void Caustics::deliver_refracted(const LightRequest& request, const RefractedPath& path) {
  const Mask found = (path.focusing > 0.0F) & is_tried(request.horizon, path.first_direction);
  if (none(found)) return;
  const Float3 wi = request.frame.to_local(path.first_direction);
  const Scattering scattering = request.bsdf.evaluate(wi);
  const LightSample sample = octaray::sample_light(lights_, request.light, path.last_point, request.u);
  const Float share =
      select(is_widened(request.odds, scattering.pdf), 1.0F,
             power_heuristic(request.odds.pmf * request.odds.pdf, scattering.pdf * path.focusing));
  const Delivery& before = request.delivery;
  const Float3 light = before.light * scattering.value * path.passed *
                       from_source(path.last_medium, sample.distance) * sample.weight *
                       (path.focusing * share / request.odds.pmf);
  deliveries_.deliver_from(
      request.light, {path.last_point, sample.direction, sample.distance, request.connection.time},
      {before.sample, before.lobes.then(Lobes::of(scattering.diffuse, scattering.value, wi.z < 0.0F)),
       before.group, light},
      found, /*is_clear=*/true);
}

void Caustics::sort_light_samples(int bounce) {
  straight_rays_.clear();
  for (const auto& [request, straight, chosen] : pending_) {
    const Connection& to_light = request.connection;
    const Mask is_wanted = (largest(straight.light) > 0.0F) |
                           (is_solved_for(request.odds) & is_tried(request.horizon, to_light.straight));
    straight_rays_.push_back({to_light.origin, to_light.straight,
                              select(chosen & is_wanted, to_light.distance, 0.0F), to_light.time});
  }
  const auto passed =
      context_.tracer.transmittance(straight_rays_, RayKind::scattered, bounce, layers::see_through);
  for (std::size_t i = 0; auto& [request, straight, chosen] : pending_) {
    const Connection& to_light = request.connection;
    const Mask is_clear = passed[i++].x > 0.0F;
    straight.light = straight.light * from_source(to_light.medium, to_light.distance);
    // A probe may meet its emitter before the glass.
    deliveries_.deliver_from(request.light,
                             {to_light.origin, to_light.straight, to_light.distance, to_light.time}, straight,
                             chosen & (is_clear | needs_probe(request.light)), /*is_clear=*/true);
    const Mask is_refracted =
        chosen & ~is_clear & is_solved_for(request.odds) & is_tried(request.horizon, to_light.straight);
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
