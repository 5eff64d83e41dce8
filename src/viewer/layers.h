#pragma once

#include <optional>
#include <string>
#include <vector>

#include "octaray/render.h"

namespace octaray::viewer {

/// What the viewer shows: the colours, their alpha, a pass, or one light group.
struct Layer {
  /// Throws `Error` for an unknown name.
  static Layer named(const std::string& name);
  /// With each light group, if the frame has them.
  static std::vector<std::string> names_for(const Scene& scene, const Frame& frame);

  /// The bytes of an image that shows it. Light goes through the scene's view, and data gets false colours.
  [[nodiscard]] std::string encode(const Picture& picture, ImageSettings image, DisplayFormat format) const;
  [[nodiscard]] bool is_beauty() const { return name == "beauty"; }

  std::string name = "beauty";
  std::optional<Pass> pass{};
};

}  // namespace octaray::viewer
