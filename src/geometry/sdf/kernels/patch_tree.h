#pragma once

#include <vector>

#include "geometry/bvh.h"
#include "geometry/sdf/kernels/patch_fitter.h"

namespace octaray::sdf {

/// Patches in a tree as wide as a packet. Scattered rays meet them as they would a mesh, and do not march.
struct PatchTree {
  PatchTree() = default;
  explicit PatchTree(std::span<const Patch<float>> patches);

  Bvh tree;
  std::vector<Patch<Float>> leaves;
};

}  // namespace octaray::sdf
