#pragma once

#include <array>

#include "octaray/objects.h"

namespace octaray {

/// Objects that some rays pass through are kept apart, so that no ray has to test a flag.
enum class Layer { ordinary, hidden_from_camera, shadow_catchers };
inline constexpr std::array all_layers{Layer::ordinary, Layer::hidden_from_camera, Layer::shadow_catchers};

constexpr Layer layer_of(Visibility visibility) {
  if (visibility == Visibility::hidden) return Layer::hidden_from_camera;
  return visibility == Visibility::shadow_catcher ? Layer::shadow_catchers : Layer::ordinary;
}

}  // namespace octaray
