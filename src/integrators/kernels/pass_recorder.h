#pragma once

#include <vector>

#include "integrators/kernels/shadow_catcher.h"
#include "materials/material_values.h"

namespace octaray {

/// Makes the filtered passes from the camera rays' hits, and cuts holdouts and shadow catchers out of the
/// beauty.
class PassRecorder {
 public:
  PassRecorder(const IntegratorContext& context, int blocks);

  void begin_wave(Wave& wave, std::span<const std::size_t> blocks);
  /// Between tracing the camera rays and integrating them. What is cut out becomes a miss.
  void record(Wave& wave, Film& film);
  /// After the wave has been integrated, by this.
  void end_wave(Wave& wave, WaveIntegrator& integrator, Film& film);

 private:
  void cut_out_plates(Wave& wave, Film& film);
  void record_surfaces(const Wave& wave, Film& film);
  void record_occlusion(const Wave& wave);

  IntegratorContext context_;
  const World& world_;
  const FilmLayout& layout_;
  WaveSums sums_;
  Backdrop backdrop_;
  ShadowCatcher catcher_;
  MaterialValues<Float> material_{};
  std::vector<RayPacket> occlusion_rays_;
};

/// Traces `wave.rays`, which pass through the centres of the blocks' pixels, and stores what they hit.
void record_data_passes(const IntegratorContext& context, Wave& wave, std::span<const std::size_t> blocks,
                        Film& film);

}  // namespace octaray
