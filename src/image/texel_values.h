#pragma once

#include <Imath/half.h>

#include <concepts>
#include <limits>

#include "image/mipmap.h"

/// The types that texels are stored in.
namespace octaray {

/// The stored value that stands for 1.
template <class Value>
inline constexpr float unit_value = 1;
template <std::integral Value>
inline constexpr float unit_value<Value> = std::numeric_limits<Value>::max();

/// Rounds to the nearest.
template <class Value>
Value to_stored(float value) {
  return static_cast<Value>(std::is_integral_v<Value> ? value + 0.5F : value);
}

/// Calls `visit` with a value of the depth's type.
auto with_value_type(TexelFormat::Depth depth, auto visit) {
  switch (depth) {
    case TexelFormat::Depth::uint8: return visit(std::uint8_t{});
    case TexelFormat::Depth::uint16: return visit(std::uint16_t{});
    case TexelFormat::Depth::half: return visit(Imath::half(0));
    default: return visit(float{});
  }
}

}  // namespace octaray
