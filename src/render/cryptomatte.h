#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "octaray/scene.h"
#include "scene/surfaces.h"

/// Names and IDs, as version 1.2.0 of the Cryptomatte specification has them.
namespace octaray {

inline constexpr std::array matte_layers{"CryptoObject", "CryptoMaterial"};
using MatteNames = std::array<std::string, matte_layers.size()>;
using MatteIds = std::array<std::uint32_t, matte_layers.size()>;

/// The bits of the float that stands for a name.
std::uint32_t cryptomatte_id(std::string_view name);

/// For each surface. An unnamed object is its type and its count among the unnamed ones of that type, such
/// as "sphere#2", which no animation changes.
std::vector<MatteNames> matte_names(const Scene& scene, const SurfaceTable& surfaces);

}  // namespace octaray
