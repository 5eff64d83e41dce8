#pragma once

#include <vector>

#include "geometry/march_limits.h"
#include "geometry/sdf/united_field.h"

namespace octaray::sdf {

/// The radius of the ball that a cell's program serves, over the cell's side. Its corners are at 0.866.
inline constexpr float ball_over_side = 0.98F;
inline constexpr int deepest_level = 16;
/// Below this, a step saves less than crossing more cells costs.
inline constexpr int leaf_cost = 6;

/// A cell while the tree is being built.
struct CellDraft {
  Program program{};
  std::vector<CellDraft> children{};  ///< None or eight, with X as the lowest bit of the number.
};

/// Splits the cube for as long as that makes programs cheaper, storing at most `budget` instructions below
/// it.
CellDraft draft_cells(const UnitedField& field, const Footprint& tolerance, const Vec3<float>& center,
                      float side, std::size_t budget);

}  // namespace octaray::sdf
