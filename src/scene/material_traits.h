#pragma once

#include <string>

#include "octaray/scene.h"

/// What geometry has to know of materials, by their names. The empty name is the default material.
namespace octaray {

/// What a material makes of a solid.
enum class Fill {
  opaque,
  translucent,  ///< Rays can get inside, by a cut-out or by scattering, but none is refracted.
  glass,        ///< Only integrators with lights see through it.
  volume,       ///< It has no surface.
};

Fill fill_of(const Scene& scene, const std::string& material);

/// Whether the scene has fog, a volume among its materials, or glass that scatters.
bool has_scattering_medium(const Scene& scene);

/// Whether its surface gives off light.
bool glows(const Scene& scene, const std::string& material);

/// Whether any of its values is a pattern.
bool has_pattern(const Scene& scene, const std::string& material);

}  // namespace octaray
