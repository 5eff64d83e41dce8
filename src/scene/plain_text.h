#pragma once

#include <OpenImageIO/strutil.h>

#include <string>

namespace octaray {

/// With plain line breaks, and plain spaces for those that copying from a web page brings along.
inline std::string as_plain_text(const std::string& text) {
  using OIIO::Strutil::replace;
  return replace(replace(replace(text, "\xC2\xA0", " ", true), "\r\n", "\n", true), "\r", "\n", true);
}

}  // namespace octaray
