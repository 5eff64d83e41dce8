#pragma once

#include <span>

#include "octaray/model.h"

namespace octaray {

namespace limits {
inline constexpr std::size_t polygon_corners = 100'000;
}

/// Adds the triangles of a polygon, which need not be convex or quite flat. Throws `Error` past the limit.
void add_polygon(std::span<const std::uint32_t> vertices, Triangles& part);

/// Adds those of a strip, all wound as the first is.
void add_strip(std::span<const std::uint32_t> vertices, Triangles& part);

}  // namespace octaray
