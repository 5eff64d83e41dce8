#pragma once

#include <array>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <system_error>

#include "octaray/error.h"
#include "scene/document.h"

namespace octaray {

inline std::ifstream open_input(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  // A folder opens, and fails only once it is read.
  stream.peek();
  if (!stream.is_open() || stream.bad()) {
    throw Error("cannot read '" + file.string() + "': " + std::generic_category().message(errno));
  }
  return stream;
}

/// Stops just past the limit, which the parser then reports.
inline std::string read_text(const std::filesystem::path& file) {
  std::ifstream stream = open_input(file);
  std::string text;
  std::array<char, 1 << 16> chunk{};
  while (stream && text.size() <= limits::scene_bytes) {
    text.append(chunk.data(), static_cast<std::size_t>(stream.read(chunk.data(), chunk.size()).gcount()));
  }
  return text;
}

}  // namespace octaray
