#pragma once

#include "geometry/plan.h"

namespace octaray {

extern const GeometryKernels geometry_kernels;

}  // namespace octaray
