#pragma once

#include <cstdint>
#include <filesystem>
#include <istream>
#include <string>
#include <vector>

#include "octaray/objects.h"

namespace octaray {

namespace limits {
inline constexpr std::uint64_t particles = 200'000'000;
}

struct PlyPoints {
  object::Particles particles;
  std::vector<std::string> notices;  ///< What was skipped, and what had to be guessed.
};

/// The vertices of a PLY file. Throws `Error`.
PlyPoints read_ply(const std::filesystem::path& file, const object::PointUse& use = {});

/// `bytes` is the length of the whole stream, which bounds what its header can make us allocate.
PlyPoints read_ply(std::istream& stream, std::uint64_t bytes, const object::PointUse& use = {});

}  // namespace octaray
