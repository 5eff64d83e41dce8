#pragma once

#include <vector>

#include "geometry/march_limits.h"
#include "geometry/sdf/kernels/patch_fitter.h"
#include "geometry/sdf/united_field.h"

namespace octaray::sdf {

/// Covers a program's surface within a cube with patches, splitting it until they fit or the budget is spent.
/// If most of them would be rough, there is one rough patch for all.
std::vector<Patch<float>> draft_patches(const UnitedField& field, std::vector<std::uint32_t> code,
                                        const PatchSettings& settings, const Vec3<float>& center, float side);

}  // namespace octaray::sdf
