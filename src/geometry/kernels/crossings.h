#pragma once

#include "geometry/kernels/geometry_tracer.h"
#include "geometry/sightline.h"

namespace octaray {

std::vector<RayPacket> packets_of(std::span<const Sightline> lines);

/// For `GeometryKernels`.
std::vector<LineCrossing> find_crossings(const Geometry& geometry, const MarchLimits& limits,
                                         std::span<const Sightline> lines);

}  // namespace octaray
