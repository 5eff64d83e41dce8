#pragma once

#include <string>

#include "octaray/scene.h"

/// What geometry has to know of materials, by their names. The empty name is the default material.
namespace octaray {

/// Whether light passes into it, so that what is inside can be seen. Only integrators with lights let it.
bool is_see_through(const Scene& scene, const std::string& material);

bool glows(const Scene& scene, const std::string& material);

/// Whether any of its values is a pattern.
bool has_pattern(const Scene& scene, const std::string& material);

}  // namespace octaray
