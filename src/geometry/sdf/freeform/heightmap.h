#pragma once

#include "geometry/sdf/field_kernels.h"
#include "geometry/sdf/lower.h"

namespace octaray {

namespace limits {
inline constexpr long long heightmap_pixels = 8193LL * 8193;
}

namespace sdf {

/// Throws `Error`.
Primitive tabulate(const shape::Heightmap& heightmap, const FieldKernels& kernels);

}  // namespace sdf
}  // namespace octaray
