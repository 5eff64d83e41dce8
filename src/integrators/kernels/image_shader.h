#pragma once

#include <array>

#include "film/kernels/tile_pixels.h"
#include "integrators/kernels/integrator.h"

namespace octaray {

/// Runs a `mainImage` in place of rays.
class ImageShader {
 public:
  explicit ImageShader(const IntegratorContext& context);

  /// Sets the results of one sample of the block whose top left pixel is given.
  void shade(const Vec2<int>& corner, int sample, BeautySample* results);
  /// With one sample there is nothing to sum, so a whole tile goes straight to its pixels.
  void shade(const Rect& area, TilePixels& pixels);

 private:
  using Colors = std::array<float, std::size_t{4} * block_rays>;

  void run(const Vec2<int>& corner, int sample, Colors& colors);

  const IntegratorContext& context_;
  glsl::Routine routine_;
  bool has_alpha_;
  /// The shader runs in Morton's order: four lanes are a square for derivatives, and a packet stays compact.
  std::array<Vec2<Float>, block_packets> places_;
  std::vector<Vec2<float>> jitters_;
};

}  // namespace octaray
