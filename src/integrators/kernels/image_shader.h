#pragma once

#include <array>

#include "integrators/kernels/integrator.h"

namespace octaray {

/// Runs a `mainImage` in place of rays.
class ImageShader {
 public:
  explicit ImageShader(const IntegratorContext& context);

  /// Sets the results of one sample of the block whose top left pixel is given.
  void shade(const Vec2<int>& corner, int sample, BeautySample* results);

 private:
  const IntegratorContext& context_;
  glsl::Routine routine_;
  bool has_alpha_;
  /// The shader runs in Morton's order: four lanes are a square for derivatives, and a packet stays compact.
  std::array<Vec2<Float>, block_packets> places_;
  std::vector<Vec2<float>> jitters_;
};

}  // namespace octaray
