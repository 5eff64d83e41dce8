#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "octaray/values.h"

namespace octaray {

/// For each position, the number of the first that is exactly the same.
std::vector<std::uint32_t> first_equals(std::span<const Vec3<float>> positions);

}  // namespace octaray
