#pragma once

#include "octaray/scene.h"

namespace octaray {

/// All that the rest of the renderer needs to know of a scene's integrator.
struct IntegratorTraits {
  explicit IntegratorTraits(const Scene& scene)
      : is_physical(scene.integrator.type == Method::path),
        scatters_rays(is_physical || scene.integrator.type == Method::phong),
        lamps_fade(is_physical || scene.integrator.falloff),
        ambient(scatters_rays && !is_physical ? std::optional(scene.integrator.ambient) : std::nullopt) {}

  /// Whether light bounces off BSDFs, and comes from the background and from emitting surfaces too.
  bool is_physical;
  /// Whether it looks at lights at all, and so sends rays on from the first hit, in random directions.
  bool scatters_rays;
  bool lamps_fade;
  std::optional<Color> ambient;  ///< What stands in for bounced light and the sky.
};

}  // namespace octaray
