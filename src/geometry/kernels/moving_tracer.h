#pragma once

#include "geometry/aggregate.h"
#include "motion/trajectory.h"

namespace octaray {

/// Lets a member follow a trajectory. Each ray is taken to where it would be if the geometry had stayed at
/// rest, so nothing is built again and no time is favoured.
void set_moving(Member& member, const Trajectory& trajectory, const Vector& eye);

}  // namespace octaray
