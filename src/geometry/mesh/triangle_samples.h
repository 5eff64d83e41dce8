#pragma once

#include "geometry/surface_samples.h"
#include "octaray/model.h"

namespace octaray::mesh {

/// So many samples, spread evenly over the triangles in the space that `place` leads to.
std::vector<SurfaceSample> sample_triangles(const Triangles& part, const Transform& place, bool is_inside_out,
                                            std::size_t count);

}  // namespace octaray::mesh
