#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "math/affine.h"

namespace octaray {

struct FieldSample {
  float value;
  Vec3<float> gradient;
  std::uint32_t surface = 0;
};

/// A surface as the zeros of a function.
struct ImplicitSurface {
  std::function<std::vector<FieldSample>(std::span<const Vec3<float>> points)> sample;
  Bounds<float> bounds;
  float lipschitz = 1;
};

/// A small square of a surface. The squares overlap enough to leave no gaps.
struct SurfaceSample {
  /// On a grid, samples that reach this far stand for just its area.
  static constexpr float half_side_over_spacing = 0.658F;

  Vec3<float> position;
  Vec3<float> u, v;  ///< To its sides, so that `u` x `v` points outside.
  std::uint32_t surface;
  float glow = 1;  ///< Of an emitter: the factor of its texture here.

  /// That it stands for.
  [[nodiscard]] Vec3<float> area_vector() const;
  [[nodiscard]] SurfaceSample mapped(const Affine<float>& map) const;
};

/// They are about `spacing` apart, unless that would take more than about `most` of them.
std::vector<SurfaceSample> sample_surface(const ImplicitSurface& surface, float spacing, std::size_t most);

}  // namespace octaray
