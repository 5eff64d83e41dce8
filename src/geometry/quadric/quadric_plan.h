#pragma once

#include "geometry/plan.h"
#include "geometry/quadric/quadric_set.h"

/// Objects that are intersected analytically, and particles.
namespace octaray::quadric {

using ToGeometry = std::shared_ptr<const Geometry> (*)(QuadricSet set);

std::unique_ptr<GeometryPlan> new_plan(std::span<const PlacedObject> objects, const PlanContext& context,
                                       ToGeometry to_geometry);

}  // namespace octaray::quadric
