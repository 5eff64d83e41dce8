#pragma once

#include <vector>

#include "render/film.h"
#include "shading/light_table.h"

namespace octaray {

/// Measures the share of the direct light that other objects keep from shadow catchers. The picture shows
/// whatever is behind a catcher, darkened by that share.
class ShadowCatcher {
 public:
  /// How many planes of the sums it needs.
  static int planes(const Stage& stage);
  ShadowCatcher(const ShaderContext& context, PassSums& sums, int first_plane);

  /// `caught` has the lanes of each packet whose camera ray has hit a catcher.
  void measure(const Wave& wave, std::span<const Mask> caught);
  /// Darkens the block's sums, and returns the share of light that is missing.
  std::array<Float, block_packets> develop(std::size_t block, Film& film);

 private:
  enum Plane { coverage, unshadowed, blocked, backdrops };

  void weigh(const Wave& wave, std::span<const Mask> caught, auto ray_and_light);

  ShaderContext context_;
  const LightTable& lights_;
  PassSums& sums_;
  int first_plane_;
  LightData<Float> light_{};
  std::vector<RayPacket> rays_;
  std::vector<Float> gains_;
};

}  // namespace octaray
