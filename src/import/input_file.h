#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <utility>

namespace octaray {

/// Throws `Error`.
std::ifstream open_input(const std::filesystem::path& file);

/// Stops a little past `most_bytes`, so that the caller can tell that there were more.
std::string read_text(const std::filesystem::path& file, std::size_t most_bytes);

/// All of a regular file. Throws `Error` if it is larger.
std::string read_whole(const std::filesystem::path& file, std::uint64_t most_bytes);

/// Of the next `size` bytes, or of as many as there are.
std::uint64_t digest_of(std::istream& stream, std::uint64_t size = UINT64_MAX, std::uint64_t seed = 0);

/// The device and the inode, which are the same by any spelling or link.
using FileIdentity = std::pair<std::uint64_t, std::uint64_t>;

/// Nothing if there is no such file.
std::optional<FileIdentity> identity_of(const std::filesystem::path& file);

}  // namespace octaray
