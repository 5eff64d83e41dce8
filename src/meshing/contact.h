#pragma once

#include "math/triangle.h"
#include "octaray/model.h"

namespace octaray::meshing {

/// A face, and where its corners are.
struct PlacedFace {
  Face vertices;
  std::array<Vector, 3> corners;

  [[nodiscard]] Triangle<double> triangle() const { return {corners[0], corners[1], corners[2]}; }
};

/// Whether two faces of a mesh come within `margin` of each other anywhere but at the corners and the edge
/// that they share. It may say so of some that are a little farther apart.
bool are_in_contact(const PlacedFace& a, const PlacedFace& b, double margin);

}  // namespace octaray::meshing
