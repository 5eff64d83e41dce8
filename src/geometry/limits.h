#pragma once

#include <cstdint>

namespace octaray {

/// Rays travel in blocks, so that each decision about where to look is shared by this many.
inline constexpr int block_side = 8;
inline constexpr int block_rays = block_side * block_side;

/// The width of the narrowest kernels, which every CPU can run.
inline constexpr int fewest_lanes = 4;

/// Blocks that follow each other make a sheaf, and share the broad part of their search.
inline constexpr int sheaf_blocks = 4;

/// The length of a ray that has no end. Its square is still a float.
inline constexpr float unlimited = 1e15F;

/// A bound on the relative error of a short computation in floats.
inline constexpr float rounding_error = 1e-6F;

/// Hits that are apart by less than this share of their distance are taken for one place.
inline constexpr float tie_share = 20 * rounding_error;

inline constexpr std::uint32_t no_surface = 0xffffffffU;
inline constexpr std::uint32_t no_instance = 0xffffffffU;

}  // namespace octaray
