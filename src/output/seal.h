#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "output/safe_file.h"

/// A file's description names what it was made from, and holds a checksum of the whole file. Many formats
/// have none of their own, and decode a damaged file without a word.
namespace octaray {

/// With a blank for the checksum.
std::string unsealed_description(std::uint64_t made_from);

/// Fills in the blank, once all else is written.
void seal(SafeFile& file, std::uint64_t made_from);

/// Whether the file is there, was made from this, and has not changed since.
bool has_unbroken_seal(const std::filesystem::path& path, std::uint64_t made_from);

/// Whether the file is there, and has this text anywhere in its bytes.
bool holds_text(const std::filesystem::path& path, const std::string& text);

}  // namespace octaray
