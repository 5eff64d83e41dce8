#pragma once

#include "geometry/mesh/mesh_set.h"
#include "geometry/plan.h"

/// `mesh` objects. Each mesh has one tree for each layer, and all its placements are instances of that.
namespace octaray::mesh {

using ToGeometry = std::shared_ptr<const Geometry> (*)(MeshSet set);

std::unique_ptr<GeometryPlan> new_plan(std::span<const PlacedObject> objects, const PlanContext& context,
                                       ToGeometry to_geometry);

}  // namespace octaray::mesh
