#pragma once

#include <functional>

#include "meshing/patch.h"

namespace octaray::meshing {

/// Collapses the edges that have no end on the sides of the box, for as long as each vertex stays near the
/// planes that it stands for. That makes flat parts of a few triangles. It also makes edges and corners
/// sharp: a vertex that takes the planes from both sides of a crease goes to where they meet.
///
/// `noise` is as in `Lattice`. `distance_at` says about how far a point is from the surface.
void simplify(Patch& patch, const Bounds<double>& box, double noise,
              const std::function<double(const Vector&)>& distance_at);

}  // namespace octaray::meshing
