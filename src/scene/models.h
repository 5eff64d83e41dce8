#pragma once

#include <functional>

#include "math/bounds.h"
#include "octaray/scene.h"
#include "scene/assets.h"
#include "scene/wanted_images.h"

/// What a scene takes over from the files of its meshes.
namespace octaray {

/// Adds the materials that its meshes wear and that it does not define itself. Throws `SceneError` for one
/// that could not be read.
void adopt_model_materials(Scene& scene, WantedImages& images);

using IsSet = std::function<bool(const char* map, const char* key)>;

/// For a file of meshes that stands for a scene: its camera and its lights, but for what the user has set.
/// Throws `Error` if the camera cannot be read.
void adopt_model_view(const object::Mesh& mesh, const IsSet& is_set, Assets& assets, Scene& scene);

/// Why a program's model cannot be used, or null.
const char* fault_of(const Model& model);

Bounds<double> bounds_of(const Triangles& part);

}  // namespace octaray
