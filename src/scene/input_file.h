#pragma once

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <system_error>

#include "octaray/error.h"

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

}  // namespace octaray
