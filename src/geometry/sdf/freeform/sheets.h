#pragma once

#include "geometry/sdf/field_kernels.h"
#include "octaray/model.h"

namespace octaray::sdf {

TriangleSoup soup_of(const std::vector<Vec3<float>>& positions, const std::vector<Face>& faces);

/// Winds the faces alike, and drops the pieces that have no inside on either side, such as a ground plane.
/// They would give half of a winding number to all that is near. Returns whether what is left is closed.
bool drop_sheets(const std::vector<Vec3<float>>& positions, std::vector<Face>& faces,
                 const FieldKernels& kernels);

}  // namespace octaray::sdf
