#pragma once

#include <vector>

#include "integrators/kernels/integrator.h"
#include "lights/light_table.h"

namespace octaray {

/// Measures the share of the direct light that other objects keep from shadow catchers.
class ShadowCatcher {
 public:
  ShadowCatcher(const IntegratorContext& context, WaveSums& sums);

  /// `caught` has the lanes of each packet whose camera ray has hit a catcher.
  void measure(const Wave& wave, std::span<const Mask> caught);

 private:
  void weigh(const Wave& wave, std::span<const Mask> caught, auto ray_and_light);

  IntegratorContext context_;
  const LightTable& lights_;
  WaveSums& sums_;
  int first_plane_;
  LightData<Float> light_{};
  std::vector<RayPacket> rays_;
  std::vector<Float> gains_;
};

}  // namespace octaray
