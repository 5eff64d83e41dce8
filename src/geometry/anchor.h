#pragma once

#include <functional>
#include <vector>

#include "math/bounds.h"

namespace octaray {

/// Where the pieces of some geometry are, and how large they are.
struct Spread {
  Bounds<double> bounds{};
  Vector middle{};          ///< The median, which a far or a huge piece does not move.
  double typical_size = 0;  ///< The median too; 0 if no piece has an end.

  /// The medians come from a sample, if there are many pieces.
  static Spread of(std::size_t pieces, const std::function<Bounds<double>(std::size_t)>& bounds_of);
  /// Of all their pieces, as if each had equally many.
  static Spread joined(const std::vector<Spread>& spreads);
};

/// The point that geometry is built about, so that its floats are precise near the eye. That is its middle,
/// wherever the eye is, unless it is vast beside its pieces or beside `reach`. Then it is the point nearest
/// the eye on a coarse grid, and only a move to another of those builds the geometry again.
///
/// `reach` is how far from the eye an anchor may be for this view.
Vector anchor_for(const Spread& spread, const Vector& eye, double reach);

}  // namespace octaray
