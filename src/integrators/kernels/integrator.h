#pragma once

#include <atomic>
#include <memory>

#include "integrators/kernels/wave.h"
#include "world/kernels/world_tracer.h"

namespace octaray {

/// Turns a wave whose camera rays have been traced into light. One serves one thread.
class WaveIntegrator {
 public:
  virtual ~WaveIntegrator() = default;
  /// Adds to `wave.results`, which already hold the backdrop where a camera ray missed. May change the
  /// wave's rays and points.
  virtual void integrate(Wave& wave) = 0;
};

struct IntegratorContext {
  const World& world;
  WorldTracer& tracer;
  const std::atomic<bool>& cancel;

  void stop_if_cancelled() const {
    if (cancel.load(std::memory_order_relaxed)) throw Cancelled();
  }
};

class Pilot;
/// With a pilot, it has no guide, and tells that of its rays.
std::unique_ptr<WaveIntegrator> new_path_integrator(const IntegratorContext& context, Pilot* pilot = nullptr);
std::unique_ptr<WaveIntegrator> new_phong_integrator(const IntegratorContext& context);
/// For `flat` and `normals`.
std::unique_ptr<WaveIntegrator> new_preview_integrator(const IntegratorContext& context);

inline std::unique_ptr<WaveIntegrator> new_integrator(const IntegratorContext& context) {
  const Method method = context.world.scene.integrator.type;
  if (method == Method::path) return new_path_integrator(context);
  return method == Method::phong ? new_phong_integrator(context) : new_preview_integrator(context);
}

}  // namespace octaray
