#pragma once

#include "geometry/sdf/freeform/triangle_soup.h"

/// For `FieldKernels`. The points of a packet go down the tree together.
namespace octaray::sdf {

void soup_distances(const TriangleSoup& soup, std::span<const Vec3<float>> points, float farthest,
                    std::span<float> distances);
void soup_windings(const TriangleSoup& soup, std::span<const Vec3<float>> points, std::span<float> windings);

}  // namespace octaray::sdf
