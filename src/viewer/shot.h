#pragma once

#include <memory>
#include <optional>

#include "octaray/session.h"
#include "viewer/layers.h"

namespace octaray::viewer {

/// What to render.
struct Shot {
  std::shared_ptr<const Scene> scene{};
  std::optional<Camera> camera{};  ///< In place of the scene's.
  Layer layer{};
  std::uint64_t number = 0;  ///< Later ones have higher numbers.
};

/// A session that does no more than it has to, to go from one shot to the next.
class ShotSession {
 public:
  /// Clears the film.
  Session& set(const std::shared_ptr<const Scene>& scene, const std::optional<Camera>& camera) {
    if (scene != scene_ || !camera) session_.update(*scene);
    scene_ = scene;
    if (camera) session_.set_camera(*camera);
    return session_;
  }

 private:
  Session session_{Scene()};
  std::shared_ptr<const Scene> scene_;
};

}  // namespace octaray::viewer
