#pragma once

#include "geometry/sdf/lower.h"

/// Solids whose profile is one or more polygons.
namespace octaray::sdf {

struct Outlines {
  std::span<const Drawing::Contour> contours;
  double scale;
  Vec2<double> offset;
  bool are_curves = false;  ///< Then slight corners are shaded as smooth.
};

Primitive extruded(const Outlines& outlines, double depth, double rounding);
Primitive revolved(const Outlines& outlines);

/// The bounds of what turning the part of a box with positive X about Y sweeps out.
Bounds<double> turned_about_y(const Bounds<double>& flat);

}  // namespace octaray::sdf
