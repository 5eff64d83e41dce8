#pragma once

#include <optional>

#include "math/bounds.h"

namespace octaray {

namespace limits {
inline constexpr int mesh_cells_across = 16'000;
/// Of 16x16x16 cells, near the surface.
inline constexpr std::size_t mesh_blocks = 1'000'000;
}  // namespace limits

namespace meshing {

/// A node of the lattice, or a block of them.
using Place = Vec3<int>;

inline constexpr int block_cells = 16;

constexpr Place corner_of(int child) { return {child & 1, child >> 1 & 1, child >> 2}; }
constexpr Place unit_along(int axis) { return corner_of(1 << axis); }

/// The points at which the field is sampled: a cube of blocks. Meshing measures in cells, from its first
/// node.
struct Lattice {
  /// Throws `Error` if the cell is too small for the limit, or for floats so far from the scene's origin.
  Lattice(const Bounds<double>& bounds, std::optional<double> stated_cell);

  [[nodiscard]] Vector in_scene(const Vector& place) const { return anchor + corner + place * cell; }
  [[nodiscard]] Vec3<float> in_field(const Vector& place) const { return cast<float>(corner + place * cell); }

  Vector anchor;  ///< Of the field, in the scene.
  double cell;
  Vector corner;  ///< From the anchor.
  int levels;     ///< It is two to this power in blocks.
  /// In cells: how far rounding may move a point of the surface.
  double noise;
};

}  // namespace meshing
}  // namespace octaray
