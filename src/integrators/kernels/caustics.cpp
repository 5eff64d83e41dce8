#include "integrators/kernels/caustics.h"

namespace octaray {
namespace {

/// Scattered rays find a light well enough by themselves if it is sampled with a lower pdf than this.
constexpr float least_solved_pdf = 0.5F;
/// A widened light is met by this share of the scattered rays, over the root of the samples. At 64 samples it is
/// 14 degrees in radius to a diffuse surface, and one hit adds a quarter of what the light gives in the open.
constexpr float widened_share_at_one_sample = 0.5F;
constexpr float widest_solid_angle = 1;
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
      widened_share_(widened_share_at_one_sample / sqrt(static_cast<float>(context.world.scene.image.samples))) {}

Mask Caustics::is_widened(Float light_pdf, Float scattering_pdf) const {
  return (light_pdf > least_solved_pdf) & (light_pdf * widened_share_ > scattering_pdf);
}

void Caustics::sample_light(const LightRequest& request, const Delivery& straight, Mask chosen) {
  if (any(chosen)) pending_.push_back({request, straight, chosen});
}

void Caustics::meet_light(const Chain& chain, const RayPacket& ray, Float distance, Float pdf,
                          const Delivery& delivery, Mask chosen) {
  chosen = chosen & ~is_widened(pdf, chain.pdf);
  const Float share = select(pdf > least_solved_pdf, power_heuristic(chain.pdf, pdf), 1.0F);
  Delivery part = delivery;
  part.light = delivery.light * share;
  deliveries_.deliver(part, chosen);
  part.light = delivery.light - part.light;
  // The light is already known to be in sight.
  const RayPacket arrived{ray.origin, ray.direction, 0.0F, ray.time};
  claim(chain, ray, distance, {chain.direction, arrived, 0.0F, 0.0F, part}, chosen & (largest(part.light) > 0.0F));
}

void Caustics::meet_widened_light(const Chain& chain, const RayPacket& ray, const Medium& medium,
                                  const Vec2<Float>& u, Float choice, const Delivery& delivery, Mask chosen) {
  if (none(chosen)) return;
  const Float pmf = sample_light_source(lights_, chain.origin, choice, chosen, light_);
  const LightSample sample = octaray::sample_light(lights_, light_, ray.origin, u);
  const Float solid_angle = min(widened_share_ / chain.pdf, widest_solid_angle);
  chosen = chosen & in_cone(ray.direction, sample.direction, solid_angle / (2 * pi));
  if (none(chosen)) return;
  Float pdf = sample.pdf;
  if (const Mask on_emitter = light_.kind >= code_of(LightKind::ball); any(chosen & on_emitter)) {
    const Float3 straight = ray.origin + sample.direction * sample.distance - chain.origin;
    pdf = select(on_emitter, emitter_pdf(light_, chain.origin, normalize(straight), length(straight)), pdf);
  }
  const Float3 light = delivery.light * sample.weight * from_source(medium, sample.distance) / (pmf * solid_angle);
  claim(chain, ray, sample.distance,
        {chain.direction, {ray.origin, sample.direction, sample.distance, ray.time}, light_.kind, light_.number,
         {delivery.sample, delivery.lobes, light_.light_group, light}},
        chosen & is_widened(pdf * pmf, chain.pdf) & (largest(light) > 0.0F));
}

/// The source is taken to be `distance` along the chain's last ray.
void Caustics::claim(const Chain& chain, const RayPacket& ray, Float distance, const Claim& claim, Mask chosen) {
  if (none(chosen)) return;
  const Mask is_distant = distance >= unlimited;
  const Float3 to_source = ray.at(distance) - chain.origin;
  const Connection connection{chain.origin, select(is_distant, ray.direction, normalize(to_source)),
                              select(is_distant, unlimited, length(to_source)), ray.time, chain.medium, chain.facets};
  const Mask may_be_solved = chosen & equal(chain.reflections, 0.0F) & is_tried(chain.horizon, connection.straight);
  grant(claim, chosen & ~may_be_solved);
  claims_.append(claim, may_be_solved);
  claimed_connections_.append(connection, may_be_solved);
}

void Caustics::grant(const Claim& claim, Mask chosen) {
  if (none(chosen)) return;
  deliveries_.deliver(claim.delivery, chosen & equal(claim.ray.far, 0.0F));
  light_.kind = claim.kind;
  light_.number = claim.emitter;
  deliveries_.deliver_from(light_, claim.ray, claim.delivery, chosen & (claim.ray.far > 0.0F), /*is_clear=*/false);
}

void Caustics::deliver_refracted(const LightRequest& request, const RefractedPath& path) {
  const Mask found = (largest(path.gain) > 0.0F) & is_tried(request.horizon, path.first_direction);
  if (none(found)) return;
  const Float3 wi = request.frame.to_local(path.first_direction);
  const Scattering scattering = request.bsdf.evaluate(wi);
  const LightSample sample = octaray::sample_light(lights_, request.light, path.last_point, request.u);
  const Float share =
      select(is_widened(request.pdf, scattering.pdf), 1.0F, power_heuristic(request.pdf, scattering.pdf));
  const Delivery& before = request.delivery;
  const Float3 light = before.light * scattering.value * path.gain * from_source(path.last_medium, sample.distance) *
                       sample.weight * (share / request.pmf);
  deliveries_.deliver_from(
      request.light, {path.last_point, sample.direction, sample.distance, request.connection.time},
      {before.sample, before.lobes.then(Lobes::of(scattering.diffuse, scattering.value, wi.z < 0.0F)), before.group, light},
      found, /*is_clear=*/true);
}

void Caustics::flush(int bounce) {
  straight_rays_.clear();
  for (const auto& [request, straight, chosen] : pending_) {
    const Connection& to_light = request.connection;
    const Mask is_wanted = (largest(straight.light) > 0.0F) |
                           ((request.pdf > least_solved_pdf) & is_tried(request.horizon, to_light.straight));
    straight_rays_.push_back(
        {to_light.origin, to_light.straight, select(chosen & is_wanted, to_light.distance, 0.0F), to_light.time});
  }
  const auto passed = context_.tracer.transmittance(straight_rays_, RayKind::scattered, bounce, layers::see_through);
  for (std::size_t i = 0; auto& [request, straight, chosen] : pending_) {
    const Connection& to_light = request.connection;
    const Mask is_clear = passed[i++].x > 0.0F;
    straight.light = straight.light * from_source(to_light.medium, to_light.distance);
    // A probe may meet its emitter before the glass.
    deliveries_.deliver_from(request.light, {to_light.origin, to_light.straight, to_light.distance, to_light.time},
                             straight, chosen & (is_clear | needs_probe(request.light)), /*is_clear=*/true);
    const Mask is_refracted =
        chosen & ~is_clear & (request.pdf > least_solved_pdf) & is_tried(request.horizon, to_light.straight);
    requests_.append(request, is_refracted);
    connections_.append(to_light, is_refracted);
  }
  pending_.clear();

  for (std::size_t i = 0; const RefractedPath& path : solver_.solve(connections_, /*casts_shadows=*/true, bounce))
    deliver_refracted(requests_.packets()[i++], path);
  requests_.clear();
  connections_.clear();

  for (std::size_t i = 0; const RefractedPath& path : solver_.solve(claimed_connections_, /*casts_shadows=*/false, bounce)) {
    const Claim& claim = claims_.packets()[i];
    const Mask is_solved = (largest(path.gain) > 0.0F) & (length(path.first_direction - claim.first_direction) < same_way);
    grant(claim, claims_.filled(i++) & ~is_solved);
  }
  claims_.clear();
  claimed_connections_.clear();
}

}  // namespace octaray
