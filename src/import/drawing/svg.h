#pragma once

#include <filesystem>

#include "octaray/drawing.h"

namespace octaray {

/// What an SVG file paints, centred and 1 wide. It reads no other file. Throws `Error`.
Drawing read_svg(const std::filesystem::path& file);

}  // namespace octaray
