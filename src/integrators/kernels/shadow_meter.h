#pragma once

#include <span>
#include <vector>

#include "film/kernels/wave_sums.h"
#include "integrators/kernels/integrator.h"
#include "lights/light_table.h"

namespace octaray {

/// Measures the share of the direct light that other objects keep from shadow catchers.
class ShadowMeter {
 public:
  ShadowMeter(const IntegratorContext& context, WaveSums& sums);

  /// All the wave's points are on catchers.
  void measure(const Wave& wave);

 private:
  void aim(const Wave& wave, auto ray_and_light);
  void probe_pieces();
  void weigh();

  IntegratorContext context_;
  const LightTable& lights_;
  WaveSums& sums_;
  int first_plane_;
  LightData<Float> light_{};
  MaterialValues<Float> material_{};
  std::vector<RayPacket> rays_;
  std::vector<Float> gains_;  ///< What each would bring.
  /// For the rays that are aimed at the box around a piece of an emitter: its number, and the way on through
  /// it.
  std::vector<Word> pieces_;
  std::vector<RayPacket> probes_;
  std::vector<SurfacePoint> points_;
};

}  // namespace octaray
