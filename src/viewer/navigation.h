#pragma once

#include <optional>

#include "octaray/session.h"

namespace octaray::viewer {

/// Where the user has put the camera. It outlasts changes to the lens in the file.
struct Pose {
  explicit Pose(const Camera& stated);

  /// A stated camera, moved here. Its focus and its aperture grow and shrink with the distance to `look_at`,
  /// or a zoom would end in a blur.
  [[nodiscard]] Camera applied_to(Camera camera) const;

  /// These two take radians, to the right and downwards.
  void orbit(Vec2<double> angles);
  void turn(Vec2<double> angles);
  /// So that what the first ray meets comes to lie on the second.
  void pan(const Pick& from, const Pick& to);
  /// Leaves this share of the way to what the ray meets.
  void zoom(const Pick& towards, double share);
  /// `steps` are right, up and forward, in units of `clearance`.
  void fly(const Vector& steps, std::optional<double> clearance, const Pick& ahead);

  Vector position;
  Vector look_at;
  Vector up;
  std::optional<double> height;  ///< Of an orthographic view.

 private:
  [[nodiscard]] double distance() const;
  [[nodiscard]] Vector forward() const;
  [[nodiscard]] Vector right() const;
  [[nodiscard]] Vector turned_view(Vec2<double> angles) const;
  [[nodiscard]] double distance_along(const Pick& ray) const;
  void follow_surface(const Pick& ray);
};

/// What the user has done to the lens.
struct Focusing {
  [[nodiscard]] Camera applied_to(Camera stated) const;

  std::optional<Vector> point{};
  std::optional<double> aperture{};  ///< Over the distance that is in focus.
};

}  // namespace octaray::viewer
