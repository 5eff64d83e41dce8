#pragma once

#include <span>

#include "import/gltf/document.h"
#include "math/affine.h"

namespace octaray::gltf {

/// What moves a mesh's vertices from where they are stored.
struct Pose {
  const Json& morph_weights;
  std::span<const Transform>
      joints;  ///< Each leads from the mesh's space to the model's. Empty if it has no skin.
};

/// With no material. Points and lines give no faces.
Triangles read_primitive(Document& document, const Json& primitive, int uv_set, const Pose& pose);

}  // namespace octaray::gltf
