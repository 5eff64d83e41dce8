#pragma once

#include "camera/viewpoint.h"
#include "geometry/kernels/cone.h"
#include "lights/light_table.h"

namespace octaray {

/// The fewest samples with which a pixel in the cone is sure to have met each glowing thing there that adds
/// more than `noticed` to the pixels that it is in. No measure of noise can know of what no sample has hit.
/// It stops looking at `most`.
float samples_to_find_lights(const LightTable& table, const Viewpoint& view, const Cone& cone, float noticed,
                             float most);

}  // namespace octaray
