#include "integrators/kernels/shadow_catcher.h"

#include <tuple>
#include <utility>

#include "lights/kernels/lights.h"

namespace octaray {

ShadowCatcher::ShadowCatcher(const IntegratorContext& context, WaveSums& sums)
    : context_(context),
      lights_(context.world.lights),
      sums_(sums),
      first_plane_(context.world.layout.catcher_sums) {}

/// `ray_and_light(point, normal, sampler, lanes)` gives a shadow ray and what it would bring.
void ShadowCatcher::weigh(const Wave& wave, std::span<const Mask> caught, auto ray_and_light) {
  rays_.assign(wave.rays.size(), {});
  gains_.resize(wave.rays.size());
  for (std::size_t i = 0; i < rays_.size(); ++i) {
    if (none(caught[i])) continue;
    const Float3 normal = facing_normal(wave.rays[i], wave.points[i]);
    const Float3 point = point_before(wave.rays[i], wave.points[i]);
    std::tie(rays_[i], gains_[i]) = ray_and_light(point, normal, wave.samplers[i], caught[i]);
    rays_[i].far = select(caught[i] & (gains_[i] > 0.0F), rays_[i].far, 0.0F);
    rays_[i].time = wave.rays[i].time;
  }
  const std::span<const Float3> passed =
      context_.tracer.transmittance(rays_, RayKind::from_shadow_catcher, 1);
  for (std::size_t i = 0; i < rays_.size(); ++i) {
    const Mask lit = caught[i] & (gains_[i] > 0.0F);
    sums_.add(i, lit, first_plane_ + FilmLayout::unshadowed, gains_[i]);
    sums_.add(i, lit, first_plane_ + FilmLayout::blocked, gains_[i] * mean(splat(1.0F) - passed[i]));
  }
}

void ShadowCatcher::measure(const Wave& wave, std::span<const Mask> caught) {
  for (std::size_t i = 0; i < caught.size(); ++i) {
    if (none(caught[i])) continue;
    sums_.add(i, caught[i], first_plane_ + FilmLayout::coverage, wave.passed(i));
    int plane = first_plane_ + FilmLayout::backdrops + (largest(lights_.background) > 0 ? 0 : 3);
    for_each_backdrop(lights_, wave.rays[i].direction, [&](const Float3& radiance, float /*group*/) {
      sums_.add(i, caught[i], std::exchange(plane, plane + 3), radiance * wave.passed(i));
    });
  }
  if (!lights_.lights.empty()) {
    weigh(wave, caught, [&](const Float3& point, const Float3& normal, const Sampler& sampler, Mask chosen) {
      const Float pmf = sample_light_source(lights_, point, Receiver::matte(normal),
                                            sampler.pair(dimension::passes + 1).x, chosen, light_);
      const LightSample sample =
          sample_light(lights_, light_, point, sampler.pair(dimension::passes + 2), Strategy::alone);
      // The rays that find pieces of emitters are not shadow rays.
      const Float gain = select(needs_probe(light_) | equal(pmf, 0.0F), 0.0F, mean(sample.weight) / pmf);
      return std::pair(RayPacket{point, sample.direction, sample.distance, {}},
                       gain * dot(sample.direction, normal));
    });
  }
  const std::optional<Color>& ambient = context_.world.integrator.ambient;
  const float all_round = pi * mean(ambient ? to_floats(*ambient) : lights_.background);
  const float reach =
      ambient ? static_cast<float>(context_.world.scene.integrator.occlusion_distance) + tiny : unlimited;
  if (all_round == 0) return;
  weigh(wave, caught,
        [&](const Float3& point, const Float3& normal, const Sampler& sampler, Mask /*chosen*/) {
          const Float3 direction = sample_cosine_about(normal, sampler.pair(dimension::passes + 3));
          return std::pair(RayPacket{point, direction, reach, {}}, Float(all_round));
        });
}

}  // namespace octaray
