#pragma once

#include <cstdint>
#include <vector>

#include "glsl/routine.h"
#include "math/vector.h"

/// Running GLSL one call at a time, to see how its author uses a distance function.
namespace octaray::glsl {

/// The code of `Entry::Kind::calls` tells of each call by storing at these addresses, in falling order.
namespace call_record {
inline constexpr std::uint32_t end = 1U << 28;
inline constexpr std::uint32_t point = end + 1;
inline constexpr std::uint32_t settings = point + 3;
}  // namespace call_record

/// What `mainImage` hands to the function for one pixel.
struct Calls {
  std::vector<Vec3<float>> points;
  /// At the first call: the globals that it has set, and then the arguments.
  std::vector<std::uint32_t> settings;
};

Calls watch_calls(const Routine& calls, const Vec2<float>& pixel, std::size_t most);

/// The outputs of a routine that takes a point, or none if it takes too long.
std::vector<float> outputs_at(const Routine& routine, const Vec3<float>& point);

}  // namespace octaray::glsl
