#pragma once

#include "geometry/plan.h"
#include "geometry/sdf/united_field.h"

/// Objects that are distance fields.
namespace octaray::sdf {

std::unique_ptr<GeometryPlan> plan(std::span<const PlacedObject> objects, const PlanContext& context);

/// A field's surface, without what it takes to sample it as a light.
Surface surface_of(const PlacedObject& placed, const CompiledField& field, const FieldSurface& own);

}  // namespace octaray::sdf
