#pragma once

#include <memory>
#include <vector>

#include "camera/viewpoint.h"
#include "world/prepared_scene.h"

namespace octaray {

/// The geometry about a viewpoint, and what a few rays from there show of how to place the eye and to light
/// it.
class Lookout {
 public:
  Lookout(const PreparedScene& prepared, const Viewpoint& from);

  /// How far back an orthographic camera has to stand for its own plane to cut through nothing.
  [[nodiscard]] double step_back() const;
  /// How far the eye should go ahead of a camera that is too far from what it sees for floats to be precise
  /// there, or 0.
  [[nodiscard]] double step_ahead() const;
  /// Of all directions from the camera, those in which the sky can be seen.
  [[nodiscard]] double open_share() const;
  /// From the camera to the nearest surface that those lines meet.
  [[nodiscard]] std::optional<double> clearance() const;

  void look(Layers layers, std::span<Sightline> lines) const;

  Viewpoint view;
  MarchLimits limits;
  std::shared_ptr<const Geometry> geometry;

 private:
  [[nodiscard]] std::vector<Sightline> look_around(Layers layers, float far) const;
  [[nodiscard]] bool cuts_at(double depth, bool counts_endless) const;
  [[nodiscard]] double depth_behind_objects() const;

  const PreparedScene& prepared_;
};

/// The last is where rays start from. The others keep what they built in the cache for the next frame.
std::vector<Lookout> find_eye(const PreparedScene& prepared);

}  // namespace octaray
