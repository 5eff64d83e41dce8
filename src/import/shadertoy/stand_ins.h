#pragma once

#include <string>
#include <string_view>

#include "image/texels.h"

namespace octaray {

/// What the site calls the file, or nothing if it is not one of its own.
std::string_view stock_title(std::string_view file);

/// Ours, with the size and the layout of the site's file, and about its colour.
Texels stand_in_for(std::string_view file, const TexelUse& use);

}  // namespace octaray
