#include "integrators/kernels/haze_finder.h"

#include "world/kernels/volume_tracer.h"

namespace octaray {
namespace {

/// Not even the sun shows through a volume that passes less.
constexpr float least_seen_through = 1e-8F;

RandomStream stream_of(const Sampler& sampler) { return sampler.stream(dimension::haze); }

/// A ray from the eye, with the stretch that lies between the camera and there.
RayPacket from_camera(const RayPacket& ray, const Viewpoint& view) {
  if (view.setback == 0) return ray;
  const Vec3<float> forward = cast<float>(view.forward);
  const Float back =
      max(dot(ray.origin, forward) + static_cast<float>(view.setback), 0.0F) / dot(ray.direction, forward);
  return {ray.at(-back), ray.direction, select(ray.far > 0.0F, ray.far + back, 0.0F), ray.time};
}

}  // namespace

void HazeFinder::track(Wave& wave) {
  wave.hazes.resize(wave.rays.size());
  rays_.clear();
  flights_.clear();
  for (std::size_t i = 0; const RayPacket& ray : wave.rays) {
    rays_.push_back(wave.hazes[i].ray = from_camera(ray, context_.world.view));
    flights_.push_back({least_seen_through, stream_of(wave.samplers[i++])});
  }
  GlowSink glow;
  if (context_.world.materials.has().glowing_volumes) {
    glow = [&](std::size_t packet, Mask chosen, const Float3& light, Float /*t*/, float group) {
      wave.add(packet, chosen, light, LightPath::emission, group);
    };
  }
  VolumeTracer& volumes = *context_.tracer.volumes();
  volumes.track(rays_, flights_,
                {RayKind::camera, 0, VolumeTracer::Wanted::transmittance, glow, /*dims_glow=*/true});

  for (std::size_t i = 0; Haze& haze : wave.hazes) {
    haze.passed = flights_[i].passed;
    rays_[i].far = select(haze.passed < 1.0F, haze.ray.far, 0.0F);
    const Float u = wave.samplers[i].pair(dimension::haze).x;
    flights_[i] = {max(mix(haze.passed, 1.0F, 1.0F - u), least_seen_through), stream_of(wave.samplers[i])};
    ++i;
  }
  // It must be told of the glow again, or it would try other places.
  if (glow) glow = [](auto&&... /*again*/) {};
  volumes.track(rays_, flights_,
                {RayKind::camera, 0, VolumeTracer::Wanted::collisions, glow, false, /*retraces=*/true});
  for (std::size_t i = 0; Haze& haze : wave.hazes) {
    const Flight& flight = flights_[i];
    haze = {haze.ray, haze.passed, flight.collides, rays_[i++].far, flight.point, flight.likely_density};
  }
}

void HazeFinder::find(Wave& wave) {
  if (context_.tracer.volumes() != nullptr) track(wave);
  if (context_.world.halos.empty()) return;
  sights_.clear();
  for (const RayPacket& ray : std::span(wave.rays).first(wave.hazes.empty() ? wave.rays.size() : 0))
    sights_.push_back({from_camera(ray, context_.world.view), unlimited, 1.0F});
  for (const Haze& haze : wave.hazes)
    sights_.push_back({haze.ray, select(haze.collides, haze.distance, unlimited), haze.passed});
  halos_.gather(sights_, ~layers::hidden_from_camera,
                [&](std::size_t packet, const Float3& light, float group) {
                  wave.add(packet, Mask(true), light, LightPath::emission, group);
                });
}

}  // namespace octaray
