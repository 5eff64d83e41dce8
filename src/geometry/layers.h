#pragma once

#include <array>

#include "scene/material_traits.h"

namespace octaray {

/// Objects that some rays pass through are kept apart, so that no ray has to test a flag. This is a set of
/// such layers, with a bit for each.
using Layers = unsigned;

namespace layers {
/// Each `Fill` has four bits. The second is for ordinary objects.
inline constexpr Layers shadow_catchers = 0x1111;  ///< With the plate's lamps that the camera sees.
inline constexpr Layers hidden_plate_lamps = 0x8888;
inline constexpr Layers hidden_from_camera = 0x4444 | hidden_plate_lamps;
/// What stands for the things that were there when the plate was taken.
inline constexpr Layers plate = shadow_catchers | hidden_plate_lamps;

constexpr Layers of(Fill fill) { return 0xfU << 4 * static_cast<unsigned>(fill); }
inline constexpr Layers solid = of(Fill::opaque);
inline constexpr Layers translucent = of(Fill::translucent);
inline constexpr Layers see_through = of(Fill::glass);
inline constexpr Layers volumes = of(Fill::volume);
inline constexpr Layers opaque = solid | translucent;
inline constexpr Layers surfaces = opaque | see_through;
/// All that dims light and does not bend it.
inline constexpr Layers unbending = opaque | volumes;
inline constexpr Layers all = surfaces | volumes;
inline constexpr std::array<Layers, 16> each{1,   2,   4,    8,    16,   32,   64,    128,
                                             256, 512, 1024, 2048, 4096, 8192, 16384, 32768};

}  // namespace layers

constexpr Layers layer_of(Visibility visibility, Fill fill, bool lights_plate) {
  const bool is_real = lights_plate || visibility == Visibility::shadow_catcher;
  return layers::of(fill) & (is_real ? layers::plate : ~layers::plate) &
         (visibility == Visibility::hidden ? layers::hidden_from_camera : ~layers::hidden_from_camera);
}

}  // namespace octaray
