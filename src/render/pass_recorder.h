#pragma once

#include <optional>
#include <vector>

#include "render/film.h"
#include "render/mattes.h"
#include "render/shadow_catcher.h"
#include "shading/appearance.h"

namespace octaray {

/// Makes the filtered passes from the camera rays' hits, and cuts holdouts and shadow catchers out of the
/// beauty.
class PassRecorder {
 public:
  PassRecorder(const ShaderContext& context, Film& film, int blocks);

  /// Between tracing the camera rays and shading them. What is cut out becomes a miss.
  void begin_wave(Wave& wave, std::span<const std::size_t> blocks, int taken, int samples);
  void end_wave() { sums_.end_wave(); }
  /// Before the film develops the block.
  void develop(std::size_t block, int taken);

  /// For a tile of one block, whose samples several workers share.
  struct Sums {
    std::vector<Float> planes;
    std::vector<Mattes::Count> mattes;
  };
  Sums take_sums() {
    return {sums_.totals(), mattes_ ? mattes_->take_counts() : std::vector<Mattes::Count>()};
  }
  void add_sums(const Sums& sums, bool is_first) {
    add_floats(sums.planes, sums_.totals(), is_first);
    if (mattes_) mattes_->add_counts(sums.mattes);
  }

 private:
  void cut_out_plates(Wave& wave);
  void record_surfaces(const Wave& wave);
  void record_occlusion(const Wave& wave);

  ShaderContext context_;
  const Stage& stage_;
  const PassPlan& plan_;
  Film& film_;
  /// The sums have the tile's planes up to the last mean, then the guides', then the shadow catcher's.
  int guide_sums_;
  PassSums sums_;
  std::optional<Mattes> mattes_;
  ShadowCatcher catcher_;
  Appearance<Float> look_{};
  std::vector<Mask> caught_;
  std::vector<RayPacket> occlusion_rays_;
};

/// Traces `wave.rays`, which pass through the centres of the blocks' pixels, and stores what they hit.
void record_data_passes(const ShaderContext& context, Wave& wave, std::span<const std::size_t> blocks,
                        Film& film);

}  // namespace octaray
