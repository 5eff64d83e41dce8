#pragma once

#include <functional>
#include <span>

#include "image/color_encoding.h"
#include "octaray/image.h"

/// Colour management. Rendering is in linear Rec.709.
namespace octaray {

Chromaticities chromaticities(Primaries primaries);

/// How display formats show the picture, apart from the exposure.
struct ViewTransform {
  /// Turns linear colours into a display's values, in place. Safe from many threads.
  std::function<void(std::span<Vec3<float>>)> apply;
  /// What those values mean. Empty for a display that no curve and primaries describe, such as one for HDR.
  std::optional<ColorEncoding> encoding;
  std::string config_id{};  ///< Changes with whatever an OCIO config and its tables make of a colour.
  std::vector<std::filesystem::path> files{};  ///< That config, and those tables.
};

/// Throws `Error` if a config, or a name in it, cannot be used.
ViewTransform view_transform(const ImageSettings& image);

}  // namespace octaray
