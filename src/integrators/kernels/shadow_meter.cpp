#include "integrators/kernels/shadow_meter.h"

#include "lights/kernels/light_sampler.h"
#include "lights/kernels/lights.h"
#include "materials/kernels/evaluate_material.h"
#include "sampling/kernels/dimensions.h"
#include "sampling/kernels/warps.h"

namespace octaray {

ShadowMeter::ShadowMeter(const IntegratorContext& context, WaveSums& sums)
    : context_(context),
      lights_(context.world.lights),
      sums_(sums),
      first_plane_(context.world.layout.catcher_sums) {}

/// `ray_and_light(packet, point, normal)` gives a shadow ray and what it would bring.
void ShadowMeter::aim(const Wave& wave, auto ray_and_light) {
  rays_.assign(wave.rays.size(), {});
  gains_.assign(wave.rays.size(), 0.0F);
  for (std::size_t i = 0; i < rays_.size(); ++i) {
    const SurfacePoint& point = wave.points[i];
    if (none(point.found())) continue;
    const auto [ray, gain] =
        ray_and_light(i, point_before(wave.rays[i], point), facing_normal(wave.rays[i], point));
    const Mask is_lit = point.found() & (gain > 0.0F);
    copy_lanes(is_lit, ray, rays_[i]);
    gains_[i] = select(is_lit, gain, 0.0F);
  }
}

/// A ray to a piece brings what it finds in the box, unless more of the same emitter is in the way.
void ShadowMeter::probe_pieces() {
  const std::span<SurfacePoint> points = room_for(probes_.size(), points_);
  context_.tracer.find_points(probes_, points, RayKind::scattered, 1);
  for (std::size_t i = 0; i < probes_.size(); ++i) {
    const Mask is_probe = probes_[i].far > 0.0F;
    const Mask reached =
        points[i].found() & equal(light_at(lights_, probes_[i], points[i], points[i].found()), pieces_[i]);
    evaluate_blended_material(context_.world.materials, reached, points[i], material_);
    gains_[i] = gains_[i] * select(is_probe, select(reached, mean(material_.emission), 0.0F), 1.0F);
    pieces_[i] = points[i].surface;
    probes_[i] = rays_[i];
    probes_[i].far = select(reached, probes_[i].far, 0.0F);
  }
  context_.tracer.find_points(probes_, points, RayKind::scattered, 1);
  for (std::size_t i = 0; i < probes_.size(); ++i)
    gains_[i] = select(points[i].found() & equal(points[i].surface, pieces_[i]), 0.0F, gains_[i]);
}

void ShadowMeter::weigh() {
  const auto add = [&](std::size_t i, int plane, Float light) {
    sums_.add(i, gains_[i] > 0.0F, first_plane_ + plane, light);
  };
  const bool has_glass = context_.world.materials.has().glass;
  if (has_glass) probes_ = rays_;
  for (std::size_t i = 0; const Float3& passed : context_.tracer.transmittance(
                              rays_, RayKind::from_shadow_catcher, 1, layers::unbending)) {
    add(i, FilmLayout::unshadowed, gains_[i]);
    add(i, FilmLayout::blocked, gains_[i] * mean(splat(1.0F) - passed));
    gains_[i] = gains_[i] * mean(passed);
    ++i;
  }
  if (!has_glass) return;
  for (std::size_t i = 0; const Float3& passed : context_.tracer.transmittance(
                              probes_, RayKind::from_shadow_catcher, 1, layers::see_through)) {
    add(i, FilmLayout::behind_glass, gains_[i] * mean(splat(1.0F) - passed));
    ++i;
  }
}

void ShadowMeter::measure(const Wave& wave) {
  if (!lights_.lights.empty()) {
    probes_.assign(wave.rays.size(), {});
    pieces_.resize(wave.rays.size());
    bool has_probes = false;
    aim(wave, [&](std::size_t i, const Float3& point, const Float3& normal) {
      const Sampler& sampler = wave.samplers[i];
      const Float time = wave.rays[i].time;
      const Mask found = wave.points[i].found();
      const Float pmf = sample_light_source(lights_, point, time, Receiver::matte(normal),
                                            sampler.pair(dimension::passes + 1).x, found, light_);
      const LightSample sample =
          sample_light(lights_, light_, point, sampler.pair(dimension::passes + 2), Strategy::alone);
      const RayPacket ray{point, sample.direction, sample.distance, time};
      const Float gain = select(pmf > 0.0F, mean(sample.weight) / pmf * dot(sample.direction, normal), 0.0F);
      const Mask is_probe = found & needs_probe(light_) & (gain > 0.0F);
      copy_lanes(is_probe, {ray.at(ray.far), ray.direction, 2.0F * light_.radius, time}, probes_[i]);
      pieces_[i] = to_word(light_.number);
      has_probes = has_probes || any(is_probe);
      return std::pair(ray, gain);
    });
    if (has_probes) probe_pieces();
    weigh();
  }
  const std::optional<Color>& ambient = context_.world.integrator.ambient;
  const float all_round = pi * mean(ambient ? to_floats(*ambient) : lights_.background);
  const float reach =
      ambient ? static_cast<float>(context_.world.scene.integrator.occlusion_distance) + tiny : unlimited;
  if (all_round == 0) return;
  aim(wave, [&](std::size_t i, const Float3& point, const Float3& normal) {
    const Float3 direction = sample_cosine_about(normal, wave.samplers[i].pair(dimension::passes + 3));
    return std::pair(RayPacket{point, direction, reach, wave.rays[i].time}, Float(all_round));
  });
  weigh();
}

}  // namespace octaray
