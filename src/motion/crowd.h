#pragma once

#include <span>

#include "camera/viewpoint.h"
#include "geometry/placed_object.h"

namespace octaray {

/// How many instants it takes to show no steps in a way of this length, at this place.
double instants_for_way(double way, const Vector& place, const Viewpoint& view);

/// Many small things with trajectories of their own are slow to trace, but quick to build again. So if there
/// is a crowd of them, those that are slow enough get a `stepped_path`, along which each instant places them.
/// Returns how many instants they need, or 0 if it has changed nothing.
int step_crowd(std::span<PlacedObject> objects, std::span<const Surface> surfaces, const Viewpoint& view,
               int samples);

}  // namespace octaray
