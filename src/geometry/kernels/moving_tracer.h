#pragma once

#include <memory>

#include "geometry/aggregate.h"
#include "motion/trajectory.h"

namespace octaray {

/// A member's geometry as it follows a trajectory. Each ray is taken to where it would be if the geometry had
/// stayed at rest, so nothing is built again and no time is favoured.
std::shared_ptr<const Geometry> set_moving(const Member& member, const Trajectory& trajectory,
                                           const Vector& eye);

}  // namespace octaray
