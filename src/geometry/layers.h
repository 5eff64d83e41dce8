#pragma once

#include <array>

#include "scene/material_traits.h"

namespace octaray {

/// Objects that some rays pass through are kept apart, so that no ray has to test a flag. This is a set of
/// such layers, with a bit for each.
using Layers = unsigned;

namespace layers {
inline constexpr Layers shadow_catchers = 0b001'001'001'001;
inline constexpr Layers ordinary = 0b010'010'010'010;
inline constexpr Layers hidden_from_camera = 0b100'100'100'100;

constexpr Layers of(Fill fill) { return 0b111U << 3 * static_cast<unsigned>(fill); }
inline constexpr Layers solid = of(Fill::opaque);
inline constexpr Layers translucent = of(Fill::translucent);
inline constexpr Layers see_through = of(Fill::glass);
inline constexpr Layers volumes = of(Fill::volume);
inline constexpr Layers opaque = solid | translucent;
inline constexpr Layers surfaces = opaque | see_through;
/// All that dims light and does not bend it.
inline constexpr Layers unbending = opaque | volumes;
inline constexpr Layers all = surfaces | volumes;
inline constexpr std::array<Layers, 12> each{1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048};
}  // namespace layers

constexpr Layers layer_of(Visibility visibility, Fill fill) {
  if (visibility == Visibility::hidden) return layers::of(fill) & layers::hidden_from_camera;
  return layers::of(fill) &
         (visibility == Visibility::shadow_catcher ? layers::shadow_catchers : layers::ordinary);
}

}  // namespace octaray
