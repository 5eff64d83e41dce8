#pragma once

#include <vector>

#include "math/triangle.h"
#include "meshing/lattice.h"
#include "meshing/quadric_error.h"
#include "octaray/model.h"

namespace octaray::meshing {

/// A vertex stands for some of the places where the surface crosses the lattice's edges, and for the tangent
/// planes there.
struct Vertex {
  Vector position;
  QuadricError error;  ///< About `position`.
  Vec3<float> normal;  ///< The sum of theirs.
  float crossings = 1;
  /// If it stands for only one: its edge, which is how two patches find that they share it.
  Vec3<std::int16_t> node{};
  std::int8_t axis = -1;
  bool is_on_crease = false;
  bool is_hemmed_in = false;  ///< Whether it would have moved out of its cube.
  bool is_settled = false;    ///< Whether all its edges have been tried since anything near it last changed.

  [[nodiscard]] bool is_on_side_of(const Bounds<double>& box) const {
    for (int other = 0; other < 3 && axis >= 0; ++other) {
      if (other != axis && (component(node, other) == component(box.low, other) ||
                            component(node, other) == component(box.high, other)))
        return true;
    }
    return false;
  }
};

/// The surface within a cube of the lattice. Its rim is on the cube's sides.
struct Patch {
  std::vector<Vertex> vertices;
  std::vector<Face> faces;

  [[nodiscard]] Triangle<double> triangle_of(const Face& face) const {
    return {vertices[face[0]].position, vertices[face[1]].position, vertices[face[2]].position};
  }
};

}  // namespace octaray::meshing
