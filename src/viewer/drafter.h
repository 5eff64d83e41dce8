#pragma once

#include <memory>

#include "viewer/shot.h"

namespace octaray::viewer {

/// Renders a shot at once: with one sample, and with as many pixels as fit in the time between two moves of
/// the mouse.
class Drafter {
 public:
  explicit Drafter(RenderOptions options) : options_(std::move(options)) {}

  /// The scene's own camera, with all its keys stated.
  Camera camera_of(const std::shared_ptr<const Scene>& scene);
  Picture draft(const Shot& shot);

  /// `place` is in shares of the picture.
  Pick pick(const Shot& shot, Vec2<double> place);
  std::optional<double> clearance(const Shot& shot);

 private:
  void take(const std::shared_ptr<const Scene>& scene);
  Session& session_for(const Shot& shot);
  void adapt(double seconds);

  RenderOptions options_;
  ShotSession session_;
  std::shared_ptr<const Scene> whole_;
  std::shared_ptr<const Scene> small_;
  std::optional<Camera> camera_;
  double pixels_ = 30'000;         ///< That the next draft can afford.
  std::optional<double> seconds_;  ///< For each pixel of the last draft.
};

}  // namespace octaray::viewer
