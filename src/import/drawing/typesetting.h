#pragma once

#include <filesystem>

#include "octaray/drawing.h"

namespace octaray {

namespace limits {
inline constexpr std::size_t text_bytes = 20'000;
}

/// Shapes the text and lays it out, with a figure for each piece of each different glyph. With no
/// `font_file`, letters that the font lacks come from other installed ones. Throws `Error`.
Drawing typeset(const Lettering& lettering, const std::filesystem::path& font_file);

}  // namespace octaray
