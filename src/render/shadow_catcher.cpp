#include "render/shadow_catcher.h"

#include <tuple>
#include <utility>

#include "shading/lights.h"

namespace octaray {

int ShadowCatcher::planes(const Stage& stage) {
  return backdrops + 3 * static_cast<int>(1 + stage.lights.environments.size());
}

ShadowCatcher::ShadowCatcher(const ShaderContext& context, PassSums& sums, int first_plane)
    : context_(context), lights_(context.world.stage.lights), sums_(sums), first_plane_(first_plane) {}

/// `ray_and_light(point, normal, sampler, lanes)` gives a shadow ray and what it would bring.
void ShadowCatcher::weigh(const Wave& wave, std::span<const Mask> caught, auto ray_and_light) {
  rays_.assign(wave.rays.size(), {});
  gains_.resize(wave.rays.size());
  for (std::size_t i = 0; i < rays_.size(); ++i) {
    if (none(caught[i])) continue;
    const Float3 normal = facing_normal(wave.rays[i], wave.hits[i]);
    const Float3 point = point_before(wave.rays[i], wave.hits[i]);
    std::tie(rays_[i], gains_[i]) = ray_and_light(point, normal, wave.samplers[i], caught[i]);
    rays_[i].far = select(caught[i] & (gains_[i] > 0.0F), rays_[i].far, 0.0F);
  }
  context_.tracer.find_blocked(rays_, RayKind::from_shadow_catcher, 1);
  for (std::size_t i = 0; i < rays_.size(); ++i) {
    const Mask lit = caught[i] & (gains_[i] > 0.0F);
    sums_.add(i, lit, first_plane_ + unshadowed, gains_[i]);
    sums_.add(i, lit & ~(rays_[i].far > 0.0F), first_plane_ + blocked, gains_[i]);
  }
}

void ShadowCatcher::measure(const Wave& wave, std::span<const Mask> caught) {
  for (std::size_t i = 0; i < caught.size(); ++i) {
    if (none(caught[i])) continue;
    sums_.add(i, caught[i], first_plane_ + coverage, 1.0F);
    int plane = first_plane_ + backdrops;
    for_each_backdrop(lights_, wave.rays[i].direction, [&](const Float3& radiance, float /*group*/) {
      sums_.add(i, caught[i], std::exchange(plane, plane + 3), radiance);
    });
  }
  if (!lights_.lights.empty()) {
    weigh(wave, caught, [&](const Float3& point, const Float3& normal, const Sampler& sampler, Mask chosen) {
      const Float chance = choose_light(lights_, point, sampler.pair(pass_dimension + 1).x, chosen, light_);
      const LightSample sample = sample_light(lights_, light_, point, sampler.pair(pass_dimension + 2));
      // The rays that find glows are not shadow rays.
      const Float gain =
          select(equal(light_.kind, code_of(LightKind::glow)), 0.0F, mean(sample.weight) / chance);
      return std::pair(RayPacket{point, sample.direction, sample.distance},
                       gain * dot(sample.direction, normal));
    });
  }
  const Integrator& integrator = context_.world.stage.scene.integrator;
  const bool is_phong = integrator.type == Method::phong;
  const float all_round = pi * mean(is_phong ? to_floats(integrator.ambient) : lights_.background);
  const float reach = is_phong ? static_cast<float>(integrator.occlusion_distance) + tiny : unlimited;
  if (all_round == 0) return;
  weigh(wave, caught,
        [&](const Float3& point, const Float3& normal, const Sampler& sampler, Mask /*chosen*/) {
          const Float3 direction = sample_cosine_about(normal, sampler.pair(pass_dimension + 3));
          return std::pair(RayPacket{point, direction, reach}, Float(all_round));
        });
}

std::array<Float, block_packets> ShadowCatcher::develop(std::size_t block, Film& film) {
  const Stage& stage = context_.world.stage;
  std::array<Float, block_packets> shadows;
  for (std::size_t packet = 0; packet < block_packets; ++packet) {
    const auto total = [&](int plane) -> Float& { return sums_.total(block, packet, plane); };
    const Float shadow = shadows[packet] =
        min(total(first_plane_ + blocked) / max(total(first_plane_ + unshadowed), tiny), 1.0F);
    if (stage.scene.image.transparent) {
      film.adjust(block, packet, {splat<Float>(0.0F), shadow * total(first_plane_ + coverage)});
      continue;
    }
    int plane = first_plane_ + backdrops;
    for_each_backdrop(lights_, splat<Float>(1.0F), [&](const Float3& /*radiance*/, float group) {
      const Float3 lost = Float3{total(plane), total(plane + 1), total(plane + 2)} * shadow;
      plane += 3;
      film.adjust(block, packet, {-lost, 0.0F});
      const int groups = stage.passes.light_groups;
      for (const int pass : {stage.passes.light_paths[static_cast<std::size_t>(LightPath::background)],
                             groups == PassPlan::absent ? groups : groups + 3 * static_cast<int>(group)}) {
        for (int axis = 0; axis < 3 && pass != PassPlan::absent; ++axis)
          total(pass + axis) = total(pass + axis) - component(lost, axis);
      }
    });
  }
  return shadows;
}

}  // namespace octaray
