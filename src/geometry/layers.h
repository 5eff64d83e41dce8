#pragma once

#include <array>

#include "octaray/objects.h"

namespace octaray {

/// Objects that some rays pass through are kept apart, so that no ray has to test a flag. This is a set of
/// such layers, with a bit for each.
using Layers = unsigned;

namespace layers {
inline constexpr Layers shadow_catchers = 0b001'001;
inline constexpr Layers ordinary = 0b010'010;
inline constexpr Layers hidden_from_camera = 0b100'100;
inline constexpr Layers opaque = 0b000'111;
inline constexpr Layers see_through = 0b111'000;
inline constexpr Layers all = opaque | see_through;
inline constexpr std::array<Layers, 6> each{1, 2, 4, 8, 16, 32};
}  // namespace layers

constexpr Layers layer_of(Visibility visibility, bool is_see_through) {
  const Layers half = is_see_through ? layers::see_through : layers::opaque;
  if (visibility == Visibility::hidden) return half & layers::hidden_from_camera;
  return half & (visibility == Visibility::shadow_catcher ? layers::shadow_catchers : layers::ordinary);
}

}  // namespace octaray
