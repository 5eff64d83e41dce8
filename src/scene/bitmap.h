#pragma once

#include <filesystem>

#include "octaray/materials.h"

namespace octaray {

namespace limits {
inline constexpr long long bitmap_pixels = 1LL << 28;
}

/// Grey files become three equal channels. Throws `Error`.
Bitmap read_bitmap(const std::filesystem::path& file);

}  // namespace octaray
