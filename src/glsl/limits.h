#pragma once

#include <cstddef>
#include <cstdint>

namespace octaray::limits {

inline constexpr std::size_t glsl_bytes = std::size_t{1} << 20;
/// Once macros are expanded.
inline constexpr int glsl_tokens = 2'000'000;
/// Between two commas or semicolons. The parser recurses on each.
inline constexpr int glsl_operators = 4000;
/// Operations on single numbers that are left once every call is inlined.
inline constexpr std::size_t glsl_operations = 100'000;
/// Numbers in all the variables that exist at one time.
inline constexpr std::size_t glsl_numbers = std::size_t{1} << 18;
/// Of branches, loops and calls together.
inline constexpr std::size_t glsl_nesting = 1000;
/// Operations in loops, after which one pixel, or one distance, is taken to be endless.
inline constexpr std::int64_t pixel_operations = std::int64_t{1} << 32;
inline constexpr std::int64_t distance_operations = std::int64_t{1} << 24;

}  // namespace octaray::limits
