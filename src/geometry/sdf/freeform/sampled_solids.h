#pragma once

#include "geometry/sdf/field_kernels.h"
#include "geometry/sdf/lower.h"

/// Meshes and level sets as `BrickTree`s. These throw `Error`.
namespace octaray::sdf {

Primitive sample_mesh(const shape::Mesh& mesh, const FieldKernels& kernels);
Primitive sample_level_set(const LevelSet& level_set, const FieldKernels& kernels);

}  // namespace octaray::sdf
