#pragma once

#include <span>
#include <vector>

#include "math/triangle.h"

namespace octaray::sdf {

/// Any triangles in a binary tree, for asking how far points are from them, and how often they wind around.
struct TriangleSoup {
  struct Node {
    Bounds<float> bounds;
    std::uint32_t first;  ///< Of its triangles or, if it has none, of its two children.
    std::uint32_t count;
    /// From afar, it is like one small triangle here.
    Vec3<float> center;
    float radius;
    Vec3<float> area_vector;
  };

  /// There must be some.
  explicit TriangleSoup(const std::vector<Triangle<float>>& unordered);

  std::vector<Triangle<float>> triangles;
  std::vector<Node> nodes;  ///< The root is the first.
};

}  // namespace octaray::sdf
