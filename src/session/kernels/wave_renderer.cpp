#include "session/kernels/wave_renderer.h"

namespace octaray {

WaveRenderer::WaveRenderer(const World& world, int blocks_per_tile, const std::atomic<bool>& cancel,
                           RayCounts& counts)
    : world_(world),
      tracer_(world, cancel, counts),
      context_{world, tracer_, cancel},
      integrator_(new_integrator(context_)),
      haze_(context_),
      backdrop_(world) {
  if (world.layout.records_hits) recorder_.emplace(context_, blocks_per_tile);
  if (world.shader) image_shader_.emplace(context_);
}

void WaveRenderer::add_backdrop(Wave& wave) const {
  if (!backdrop_.has_plate() && largest(world_.lights.background) == 0 && world_.lights.environments.empty())
    return;
  for (std::size_t i = 0; i < wave.rays.size(); ++i) {
    const Mask missed = ~wave.points[i].found();
    if (none(missed)) continue;
    backdrop_.for_each_layer(wave, i, wave.rays[i].direction, [&](const Float3& radiance, float group) {
      wave.add(i, missed, radiance * wave.passed(i), LightPath::background, group);
    });
  }
}

void WaveRenderer::render(Wave& wave, std::span<const std::size_t> blocks, Film& film) {
  const bool is_transparent = world_.scene.image.transparent;
  tracer_.find_seen_points(wave.rays, wave.samplers, wave.points);
  for (std::size_t i = 0; i < wave.rays.size(); ++i)
    wave.results[i] = {splat<Float>(0.0F),
                       is_transparent ? select(wave.points[i].found(), 1.0F, 0.0F) : 1.0F};
  if (recorder_) recorder_->begin_wave(wave, blocks);
  haze_.find(wave);
  if (recorder_) recorder_->record(wave, film);
  for (std::size_t i = 0; const Haze& haze : wave.hazes) {
    Float& alpha = wave.results[i++].alpha;
    alpha = mix(Float(1.0F), alpha, haze.passed);
  }
  if (!is_transparent) add_backdrop(wave);
  integrator_->integrate(wave);
  if (recorder_) recorder_->end_wave(wave, *integrator_, film);
}

}  // namespace octaray
