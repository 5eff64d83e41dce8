#pragma once

#include <optional>
#include <string_view>

#include "image/color_encoding.h"

namespace octaray {

/// What a clip says that its colours mean, in ffmpeg's words.
struct ColorTags {
  std::string_view primaries = "unknown";
  std::string_view transfer = "unknown";
  bool operator==(const ColorTags&) const = default;
};

/// What video has no word for is left unknown.
ColorTags color_tags(const std::optional<ColorEncoding>& encoding);

}  // namespace octaray
