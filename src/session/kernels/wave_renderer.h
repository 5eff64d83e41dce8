#pragma once

#include <memory>
#include <optional>
#include <span>

#include "integrators/kernels/backdrop.h"
#include "integrators/kernels/haze_finder.h"
#include "integrators/kernels/image_shader.h"
#include "integrators/kernels/integrator.h"
#include "integrators/kernels/pass_recorder.h"

namespace octaray {

/// Turns waves of camera rays into light and passes, in one world and on one thread.
class WaveRenderer {
 public:
  WaveRenderer(const World& world, int blocks_per_tile, const std::atomic<bool>& cancel, RayCounts& counts);

  /// Sets the wave's results, and adds its passes to the film.
  void render(Wave& wave, std::span<const std::size_t> blocks, Film& film);

  [[nodiscard]] const IntegratorContext& context() const { return context_; }
  /// If the world is a shader, which takes no rays.
  [[nodiscard]] std::optional<ImageShader>& image_shader() { return image_shader_; }

 private:
  void add_backdrop(Wave& wave) const;

  const World& world_;
  WorldTracer tracer_;
  IntegratorContext context_;
  std::unique_ptr<WaveIntegrator> integrator_;
  HazeFinder haze_;
  Backdrop backdrop_;
  std::optional<PassRecorder> recorder_;
  std::optional<ImageShader> image_shader_;
};

}  // namespace octaray
