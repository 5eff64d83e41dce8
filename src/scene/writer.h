#pragma once

#include <cstdint>
#include <string>

#include "octaray/scene.h"

namespace octaray {

/// A scene of these settings alone, which `parse_scene` reads back exactly.
std::string to_scene_text(const ImageSettings& image);

struct Fingerprint {
  /// Changes with anything that could change the rendered tiles, the contents of files included, but not with
  /// where those are or with how the picture is encoded.
  std::uint64_t digest;
  std::vector<std::filesystem::path> files;  ///< The scene's own, and all that it names but an OCIO config.
};

Fingerprint fingerprint(const Scene& scene);

}  // namespace octaray
