#pragma once

#include <optional>

#include "import/gltf/document.h"
#include "math/affine.h"

namespace octaray::gltf {

/// A node's camera, as it is without animation. Nothing if `place` flattens it.
std::optional<Model::Camera> resting_camera(const Document& document, const Json& node,
                                            const Transform& place);

}  // namespace octaray::gltf
