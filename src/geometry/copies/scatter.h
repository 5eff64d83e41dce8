#pragma once

#include "geometry/plan.h"

namespace octaray::copies {

/// Places for copies, spread evenly over the surface of `ground`, in the space that `from_scene` leads to.
/// Throws `Error`.
object::Particles scatter_points(const object::Scatter& scatter, std::vector<PlacedObject> ground,
                                 const Transform& from_scene, const PlanContext& context);

}  // namespace octaray::copies
