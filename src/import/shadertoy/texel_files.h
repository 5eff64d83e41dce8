#pragma once

#include <filesystem>
#include <vector>

#include "image/texels.h"

namespace octaray {

/// All that a channel's file stands for: six for a cube map.
std::vector<std::filesystem::path> files_of(const std::filesystem::path& first, ChannelType type);

/// Throws `Error`.
Texels read_texels(const std::filesystem::path& file, const TexelUse& use, const Location& named_at);

/// As the same values would be read from a file. `is_exact_in_bytes` says that 8 bits hold them.
Texels texels_from(Vec3<int> size, bool is_exact_in_bytes, const TexelUse& use,
                   const std::function<Rgba<float>(int x, int y, int layer)>& texel_at);

}  // namespace octaray
