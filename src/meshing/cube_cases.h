#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace octaray::meshing {

/// An edge of a cube: three times the number of the corner that it starts from, plus its axis.
using CubeEdge = std::uint8_t;

/// Marching cubes' triangles, for a bit at each corner that is inside. Corners that are only diagonal
/// neighbours are kept apart on every face, and no triangle lies in a face. So the cubes' triangles make a
/// closed manifold, and none cross wherever on their edges the vertices are.
const std::vector<std::array<CubeEdge, 3>>& triangles_of_cube(unsigned inside);

}  // namespace octaray::meshing
