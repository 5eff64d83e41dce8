#pragma once

#include <functional>
#include <memory>

#include "session/crew.h"
#include "session/tile_store.h"

namespace octaray {

/// Keeps what is built from a valid scene, which it does not own, and runs workers over it. It builds as late
/// as it can, and holds on to what is out of date until the new has taken all that it can use.
class Renderer {
 public:
  explicit Renderer(const Scene& scene) : scene_(scene) {}

  [[nodiscard]] const Scene& scene() const { return scene_; }
  void scene_changed() { is_prepared_ = has_world_ = false; }
  void camera_changed() { has_world_ = false; }

  /// Throws `SceneError`.
  PreparedScene& prepare(const RenderOptions& options);
  const World& world(const RenderOptions& options);
  /// Calls `work` inside the threads that the options ask for.
  RenderStats run(int tile_size, const RenderOptions& options, const std::function<void(Crew&)>& work);

  /// The sink gets the tiles as they are, with any guides and not denoised.
  RenderStats render(const Frame& frame, TileSink& sink, TileStore& store, const RenderOptions& options);
  RenderStats render(TileSink& sink, const RenderOptions& options);

 private:
  void timed(const RenderOptions& options, const std::function<void()>& build);

  const Scene& scene_;
  const Kernels* kernels_ = nullptr;
  BuildCache cache_;
  std::unique_ptr<PreparedScene> prepared_;
  std::unique_ptr<World> world_;
  bool is_prepared_ = false;
  bool has_world_ = false;
  RenderStats unreported_;  ///< The time spent building since the last run.
};

}  // namespace octaray
