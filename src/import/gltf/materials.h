#pragma once

#include "import/gltf/document.h"

namespace octaray::gltf {

/// As `principled`, with its extensions.
Material read_material(Document& document, const Json& material);

/// The numbers of the sets of uvs that its textures use, with the one that matters most first.
std::vector<int> uv_sets_of(const Json& material);

}  // namespace octaray::gltf
