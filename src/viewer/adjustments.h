#pragma once

#include <map>
#include <optional>

#include "octaray/uniforms.h"
#include "viewer/layers.h"
#include "viewer/navigation.h"

namespace octaray::viewer {

/// All that the user has moved in the viewer. The file itself is never changed.
struct Adjustments {
  /// The scene that is shown, but for its camera and its exposure.
  [[nodiscard]] Scene applied_to(Scene scene) const;
  /// Lets go of what a new version of the file has changed itself, but for the camera.
  void yield_to(const Scene& before, const Scene& now);
  /// For pasting into the scene. `camera` is the one that is shown.
  [[nodiscard]] std::string yaml(const Scene& shown, const Camera& camera) const;

  std::optional<Pose> pose{};
  Focusing focusing{};
  std::optional<int> frame{};
  std::optional<double> exposure{};
  bool denoises = has_denoiser();
  Layer layer{};
  std::map<std::string, Numbers> uniforms{};
  std::optional<std::array<double, 4>> mouse{};  ///< In shares of the picture.
};

}  // namespace octaray::viewer
