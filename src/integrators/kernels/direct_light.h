#pragma once

#include "integrators/kernels/path_state.h"

namespace octaray {

/// The light that paths get straight from its sources: by sampling those, or by meeting them with a scattered
/// ray. The two ways are combined by multiple importance sampling.
template <class State>
class DirectLight {
 public:
  DirectLight(const IntegratorContext& context, Deliveries& deliveries, Caustics& caustics)
      : lights_(context.world.lights),
        has_glass_(context.world.materials.has().glass),
        deliveries_(deliveries),
        caustics_(caustics) {}

  void begin_wave(const Wave& wave, int first_samples) {
    sorts_light_ = wave.light_passes != nullptr;
    first_samples_ = has_media ? 1 : first_samples;
  }

  [[nodiscard]] Lobes lobes_after(const Path& path, const Scattering& scattering, Mask crosses) const {
    const bool sorts = sorts_light_ && any(path.lobes.is_unscattered());
    return path.lobes.then(sorts ? Lobes::of(scattering.diffuse, scattering.value, crosses) : Lobes{0U});
  }

  template <class Bsdf>
  void sample(const Vertex<Bsdf>& vertex, const State& path, int step, Mask active) {
    if constexpr (has_media) active = active & vertex.bsdf.has_wide_lobe();
    for (int i = 0; i < samples_at(step) && any(active); ++i)
      sample_once(vertex, path, path.sampler.split(i, samples_at(step)), step, active);
  }

  /// For a ray that has ended on an emitter with this number, or with `no_light`.
  void meet_emitter(const RayPacket& ray, Word number, Delivery delivery, const State& path, int step,
                    Mask chosen) {
    const Mask is_light = chosen & ~equal(number, LightTable::no_light);
    const auto pmf_from = [&](const Float3& origin, const Receiver& receiver, Mask among) {
      load_lights(lights_, number, ray.time, among, light_);
      return expected_samples_of(light_, origin, receiver, step, among);
    };
    if (const Mask also_sampled = is_light & (path.pdf < vast); any(also_sampled)) {
      const Float pmf = pmf_from(ray.origin, path.receiver, also_sampled);
      const Float pdf = emitter_pdf(light_, ray.origin, ray.direction, ray.far);
      delivery.light = delivery.light * select(also_sampled, power_heuristic(path.pdf, pmf * pdf), 1.0F);
    }
    if constexpr (has_media) {
      delivery.light = delivery.light * path.medium.source_weight();
      if (const Mask is_caustic = is_light & path.leg.is_caustic(); any(is_caustic)) {
        const Float pmf = pmf_from(path.leg.origin, path.leg.receiver, is_caustic);
        const RayPacket last{ray.origin, ray.direction, emitter_entry(lights_, light_, ray), ray.time};
        caustics_.meet_light(path.leg, last, LightOdds::of_emitter(light_, pmf, path.leg.origin, last),
                             delivery, is_caustic);
        chosen = chosen & ~is_caustic;
      }
    }
    deliveries_.deliver(delivery, chosen);
  }

  /// For a scattered ray, which goes on through them.
  void meet_area_lights(const RayPacket& ray, const State& path, int step) {
    for (const std::uint32_t number : lights_.area_lights) {
      const LightData<float>& light = lights_.lights[number];
      auto [t, radiance] = meet_area_light(light, ray);
      const Mask is_met = largest(radiance) > 0.0F;
      if (none(is_met)) continue;
      if constexpr (has_media) radiance = radiance * path.medium.transmittance(t);
      meet_emitter({ray.origin, ray.direction, t, ray.time}, number,
                   path.carrying(radiance, light.light_group), path, step, is_met);
    }
  }

  /// For scattered rays that have left the scene. Those that see the plate instead meet only suns.
  void meet_sky(const RayPacket& ray, const State& path, int step, Mask left, Mask sees_plate) {
    if (none(left)) return;
    Float3 passed = splat<Float>(1.0F);
    Mask is_caustic(false);
    if constexpr (has_media) {
      passed = path.medium.transmittance(unlimited);
      is_caustic = left & path.leg.is_caustic();
    }
    if (largest(lights_.background) > 0)
      deliveries_.deliver(path.carrying(passed * lights_.background, 0.0F), left & ~sees_plate);
    for (const std::uint32_t number : lights_.sky_lights) {
      const LightData<float>& light = lights_.lights[number];
      SkyLight met = meet_sky_light(lights_, light, ray.direction);
      if (light.kind == code_of(LightKind::environment))
        met.radiance = select(sees_plate, splat(0.0F), met.radiance);
      if (none(left & (largest(met.radiance) > 0.0F))) continue;
      const auto pmf_from = [&](const Float3& origin, const Receiver& receiver) {
        return expected_samples_of(light, origin, receiver, step, left);
      };
      const Delivery delivery = path.carrying(
          passed * met.radiance * power_heuristic(path.pdf, pmf_from(ray.origin, path.receiver) * met.pdf),
          light.light_group);
      deliveries_.deliver(delivery, left & ~is_caustic);
      if constexpr (has_media) {
        if (any(is_caustic))
          caustics_.meet_light(path.leg, ray,
                               LightOdds::of_sky(pmf_from(path.leg.origin, path.leg.receiver), met.pdf),
                               delivery, is_caustic);
      }
    }
  }

 private:
  static constexpr bool has_media = std::is_same_v<State, MediumPath>;

  [[nodiscard]] int samples_at(int step) const {
    if (lights_.lights.empty()) return 0;
    return step == 0 ? first_samples_ : 1;
  }

  /// How often the last vertex would have chosen a light that its scattered ray has met.
  [[nodiscard]] Float expected_samples_of(const auto& light, const Float3& origin, const Receiver& receiver,
                                          int step, Mask chosen) const {
    return light_pmf(lights_, origin, receiver, light.cluster, light.trail, chosen) *
           static_cast<float>(samples_at(step - 1));
  }

  template <class Bsdf>
  void sample_once(const Vertex<Bsdf>& vertex, const State& path, const Sampler& sampler, int step,
                   Mask active) {
    const Float choice = lights_.lights.size() > 1 ? draw(sampler, step, Draw::light_and_lobe).x : 0.0F;
    const Float pmf =
        sample_light_source(lights_, vertex.before, vertex.ray.time, path.receiver, choice, active, light_) *
        static_cast<float>(samples_at(step));
    active = active & (pmf > 0.0F);
    const Vec2<Float> u = draw(sampler, step, Draw::light_position);
    LightSample sample = sample_light(lights_, light_, vertex.before, u, Strategy::combined);
    Mask through(false);
    if constexpr (has_media) {
      through = active & (vertex.boundary->is_see_through | vertex.bsdf.is_translucent()) &
                (dot(sample.direction, vertex.frame.z) < 0.0F);
    }
    const Float3 start = vertex.start_if(through);
    if (any(through)) sample = sample_light(lights_, light_, start, u, Strategy::combined);

    const Scattering scattering = vertex.bsdf.evaluate(vertex.frame.to_local(sample.direction));
    Delivery straight =
        path.carrying(scattering.value * sample.combined_with(scattering.pdf, pmf), light_.light_group);
    straight.lobes = lobes_after(path, scattering, through);
    if constexpr (has_media) {
      if (has_glass_) {
        const Leg leg = path.leg_from(vertex, step, through);
        return caustics_.sample_light({Caustics::connection_from(leg, sample, vertex.ray.time), leg.horizon,
                                       vertex.bsdf, vertex.frame, 0.0F, 0.0F, light_, u, pmf, sample.pdf,
                                       sample.weight, path.carrying(splat<Float>(1.0F), light_.light_group)},
                                      straight, active);
      }
    }
    deliveries_.deliver_from(light_, {start, sample.direction, sample.distance, vertex.ray.time}, straight,
                             active,
                             /*is_clear=*/true);
  }

  const LightTable& lights_;
  bool has_glass_;
  Deliveries& deliveries_;
  Caustics& caustics_;
  bool sorts_light_ = false;
  int first_samples_ = 1;
  LightData<Float> light_{};
};

}  // namespace octaray
