#pragma once

#include <cstdint>

/// Which pairs of a sampler's dimensions are drawn for what.
namespace octaray::dimension {

inline constexpr std::uint32_t pixel = 0;
inline constexpr std::uint32_t lens = 1;
/// Integrators number their steps from here.
inline constexpr std::uint32_t first_free = 2;

/// These are drawn once for each camera ray.
inline constexpr std::uint32_t cut_outs = 1U << 15;
inline constexpr std::uint32_t hue = cut_outs + 1;
inline constexpr std::uint32_t haze = cut_outs + 2;
inline constexpr std::uint32_t haze_lamp = cut_outs + 3;
inline constexpr std::uint32_t walk = cut_outs + 4;
inline constexpr std::uint32_t shutter = cut_outs + 5;

/// These start runs of their own.
inline constexpr std::uint32_t facets = 1U << 16;
inline constexpr std::uint32_t flights = 1U << 19;
inline constexpr std::uint32_t passes = 1U << 24;

/// A path skips so many when it splits off another, and when it comes out of a random walk.
inline constexpr std::uint32_t second_path = 1U << 20;
inline constexpr std::uint32_t after_walk = 1U << 25;

}  // namespace octaray::dimension
