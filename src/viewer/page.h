#pragma once

#include <span>
#include <string_view>

namespace octaray::viewer {

/// A file of the page, which is built into the program.
struct PageFile {
  const char* pattern;  ///< Of its address.
  const char* type;
  std::string_view text;
};

std::span<const PageFile> page_files();

}  // namespace octaray::viewer
