#include "integrators/kernels/deliveries.h"

#include "materials/kernels/evaluate_material.h"
#include "world/kernels/volume_tracer.h"

namespace octaray {

void Deliveries::deliver(const Delivery& delivery, Mask chosen) {
  Float3 light = delivery.light;
  if (const auto& limit = context_.world.scene.integrator.clamp)
    light = light * select(delivery.lobes.is_indirect(),
                           min(static_cast<float>(*limit) / largest(light), 1.0F), 1.0F);
  chosen = chosen & (largest(light) > 0.0F) & is_finite(sum(light));
  if (wave_->light_passes != nullptr)
    wave_->light_passes->scatter_light(delivery.sample, chosen, light, delivery.lobes, delivery.group);
  for_each_lane(chosen, [&](int from) {
    const std::uint32_t number = lane(delivery.sample, from);
    Float3& color = wave_->results[number / lanes].color;
    const int to = static_cast<int>(number % lanes);
    set_lane(color, to, lane(color, to) + lane(light, from));
  });
}

void Deliveries::deliver_from(const LightData<Float>& light, const RayPacket& ray, const Delivery& delivery,
                              Mask chosen, bool is_clear) {
  deliver_if_unblocked(ray, delivery, chosen & ~needs_probe(light), is_clear);
  probes_.append({ray.origin, ray.direction, min(ray.far + 2.0F * light.radius, unlimited), ray.time},
                 {delivery, to_word(light.number)},
                 chosen & needs_probe(light) & (largest(delivery.light) > 0.0F));
}

void Deliveries::flush(int bounce) {
  for (const bool is_clear : {false, true}) {
    RayQueue<Delivery>& shadows = shadows_[is_clear ? 1 : 0];
    const std::span<const Float3> passed = context_.tracer.transmittance(
        shadows.packets(), RayKind::scattered, bounce, is_clear ? layers::unbending : layers::all);
    for (std::size_t i = 0; const auto& [sample, lobes, group, light] : shadows.payloads.packets())
      deliver({sample, lobes, group, light * passed[i++]}, Mask(true));
    shadows.clear();
  }

  const std::span<RayPacket> rays = probes_.packets();
  if (rays.empty()) return;
  const std::span<SurfacePoint> points = room_for(rays.size(), wave_->points);
  context_.tracer.find_points(rays, points, RayKind::scattered, bounce);
  const std::span<Float3> lights = room_for(rays.size(), probed_lights_);
  for (std::size_t i = 0; const Probe& probe : probes_.payloads.packets()) {
    const SurfacePoint& point = points[i];
    const Mask reached =
        equal(light_at(context_.world.lights, rays[i], point, point.found()), probe.light_number) &
        point.found();
    evaluate_blended_material(context_.world.materials, reached, point, material_);
    lights[i] = select(reached, probe.light * material_.emission, splat(0.0F));
    rays[i].far = select(reached, rays[i].far, 0.0F);
    ++i;
  }
  if (VolumeTracer* volumes = context_.tracer.volumes())
    volumes->attenuate(rays, lights, RayKind::scattered, bounce);
  for (std::size_t i = 0; const Probe& probe : probes_.payloads.packets())
    deliver({probe.sample, probe.lobes, probe.group, lights[i++]}, Mask(true));
  probes_.clear();
}

}  // namespace octaray
