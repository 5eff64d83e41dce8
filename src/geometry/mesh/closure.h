#pragma once

#include "geometry/mesh/triangle_tree.h"

namespace octaray::mesh {

/// Whether triangles have an inside, as random lines through them show. Real models have holes, cracks, parts
/// that overlap and faces that are wound the wrong way, so their edges would not tell.
struct Closure {
  static Closure of(const TriangleTree& tree, std::span<const Triangles* const> parts);

  /// For a ray that has crossed so many faces on its way out, with these turns in all.
  [[nodiscard]] bool starts_inside(int crossings, int turns) const {
    return is_wound_alike ? turns != 0 : crossings % 2 != 0;
  }

  bool is_solid = false;
  bool leaks = false;
  bool is_wound_alike = true;
  double volume = 0;  ///< Negative if it is wound inside out.
};

}  // namespace octaray::mesh
