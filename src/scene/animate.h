#pragma once

#include "octaray/scene.h"
#include "scene/document.h"

namespace octaray {

/// Sets the values that have keyframes in the document to those at the scene's `subframe`. It leaves all else
/// alone, so whatever a program has changed since the scene was read holds throughout the shutter.
void animate(const YamlNode& root, Scene& scene);

}  // namespace octaray
