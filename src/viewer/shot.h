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
    is_moved_ = camera.has_value();
    if (camera) session_.set_camera(*camera);
    return session_;
  }
  /// The same for a question, which needs no new film.
  Session& look(const std::shared_ptr<const Scene>& scene, const std::optional<Camera>& camera) {
    return scene != scene_ || camera || is_moved_ ? set(scene, camera) : session_;
  }

 private:
  Session session_{Scene()};
  std::shared_ptr<const Scene> scene_;
  bool is_moved_ = false;
};

}  // namespace octaray::viewer
