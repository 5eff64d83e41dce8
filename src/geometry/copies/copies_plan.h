#pragma once

#include "geometry/plan.h"

/// `copies` and `scatter` objects. Each is an aggregate of instances of one geometry, which is built only
/// once.
namespace octaray::copies {

std::unique_ptr<GeometryPlan> plan(std::span<const PlacedObject> objects, const PlanContext& context);

}  // namespace octaray::copies
