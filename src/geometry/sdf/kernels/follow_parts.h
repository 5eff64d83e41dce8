#pragma once

#include <span>

#include "geometry/sdf/program.h"

namespace octaray::sdf {

/// See `FieldKernels`.
void follow_parts(const FieldCode& now, const FieldCode& then, std::span<const Vec3<float>> points,
                  std::span<Vec3<float>> moved);

}  // namespace octaray::sdf
