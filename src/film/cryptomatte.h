#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "geometry/surface.h"

/// Names and IDs, as version 1.2.0 of the Cryptomatte specification has them.
namespace octaray {

inline constexpr std::array matte_layers{"CryptoObject", "CryptoMaterial"};
using MatteNames = std::array<std::string, matte_layers.size()>;

/// The bits of the float that stands for a name.
std::uint32_t cryptomatte_id(std::string_view name);

/// A copy is its object's name and its row among the points, from 1, such as "tree/12".
MatteNames matte_names(const Surface& surface, std::uint32_t copy);

}  // namespace octaray
