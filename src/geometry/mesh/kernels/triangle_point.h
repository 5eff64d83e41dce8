#pragma once

#include "geometry/kernels/geometry_tracer.h"
#include "geometry/mesh/mesh_set.h"

namespace octaray::mesh {

/// Sets the points of the chosen hits of one packet, which are all on this part.
void describe_triangles(const MeshSet& set, const MeshSet::Part& part, const Vec3<float>& eye,
                        const Description& description, std::size_t packet, Mask chosen);

}  // namespace octaray::mesh
