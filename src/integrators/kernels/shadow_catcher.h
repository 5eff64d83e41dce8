#pragma once

#include <optional>
#include <span>
#include <vector>

#include "integrators/kernels/backdrop.h"
#include "integrators/kernels/integrator.h"
#include "integrators/kernels/shadow_meter.h"

namespace octaray {

/// Shows the backdrop where samples have glimpsed it, and measures what the scene's objects do to the light
/// on the shadow catchers among those places. For that each is path traced twice with the same random
/// numbers, with the objects and without, so that the two agree exactly where the objects make no difference.
class ShadowCatcher {
 public:
  ShadowCatcher(const IntegratorContext& context, WaveSums& sums);

  /// After the wave has been integrated, by this.
  void finish(Wave& wave, WaveIntegrator& integrator);

 private:
  /// A second set of tracer and integrator, for the world without the objects.
  struct Before {
    explicit Before(const IntegratorContext& whole);

    WorldTracer tracer;
    IntegratorContext context;
    std::unique_ptr<WaveIntegrator> integrator;
  };

  Float show_backdrop(Wave& wave, std::size_t packet, Mask caught);
  void start_at_catchers(const Wave& wave);
  void compare_light(const Wave& wave, WaveIntegrator& integrator);

  const World& world_;
  WaveSums& sums_;
  int first_plane_;
  Backdrop backdrop_;
  ShadowMeter meter_;
  std::optional<Before> before_;
  std::vector<Float> weights_;  ///< 0 for a sample that is on no catcher.
  Wave at_catchers_;
  std::vector<BeautySample> light_after_;
};

}  // namespace octaray
