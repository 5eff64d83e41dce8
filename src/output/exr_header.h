#pragma once

#include <OpenImageIO/imageio.h>

#include "octaray/scene.h"

namespace octaray {

/// Adds what a compositor reads from an EXR's header: colour, camera, render settings and manifests.
void describe_render(const Scene& scene, OIIO::ImageSpec& spec);

}  // namespace octaray
