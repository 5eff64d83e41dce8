#pragma once

#include <array>
#include <optional>

#include "octaray/render.h"
#include "output/clip_format.h"
#include "video/color_tags.h"

namespace octaray {

/// What all the frames of a clip have in common.
struct ClipSettings {
  ClipFormat format{};
  Vec2<int> picture_size{};
  PixelLayout layout;
  ColorTags colors;
  std::array<int, 2> scene_rate{};  ///< Frames in so many seconds.
  int step = 1;                     ///< How many of the scene's frames each one is shown for.
  bool operator==(const ClipSettings&) const = default;

  /// H.264 that any player can show has even sides.
  [[nodiscard]] Vec2<int> size() const {
    const auto padded = [&](int side) { return format == ClipFormat::mp4 ? side + side % 2 : side; };
    return {padded(picture_size.x), padded(picture_size.y)};
  }
  [[nodiscard]] double fps() const { return 1.0 * scene_rate[0] / scene_rate[1] / step; }
};

}  // namespace octaray
