#pragma once

#include <cstdint>
#include <filesystem>
#include <istream>

#include "octaray/objects.h"

namespace octaray {

namespace limits {
inline constexpr std::uint64_t particles = 200'000'000;
}

/// The vertices of a PLY file. Throws `Error`.
object::Particles read_ply(const std::filesystem::path& file);

/// `bytes` is the length of the whole stream, which bounds what its header can make us allocate.
object::Particles read_ply(std::istream& stream, std::uint64_t bytes);

}  // namespace octaray
