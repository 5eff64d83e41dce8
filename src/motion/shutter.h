#pragma once

#include <optional>
#include <span>
#include <vector>

#include "geometry/placed_object.h"
#include "geometry/subject.h"
#include "motion/trajectory.h"
#include "octaray/scene.h"

namespace octaray {

/// The scene at a time, in frames from the frame's own moment.
Scene at_subframe(const Scene& scene, double subframe);

/// Nothing if the camera stands still. One with no position frames `subject`.
std::optional<Trajectory> camera_trajectory(const Scene& scene, const Subject& subject);

/// What changes while the shutter is open. Whatever moves as a whole has a trajectory, which each ray follows
/// to its own time. All other change is seen in instants: copies of the scene, each for a part of the
/// shutter.
class Shutter {
 public:
  /// Gives each of the scene's objects its `trajectory`, and says whether it `deforms`.
  Shutter(const Scene& scene, std::span<PlacedObject> objects);

  /// The same as `at_subframe`, but with all that has a trajectory at rest.
  [[nodiscard]] Scene instant(double subframe) const;
  /// Fields that deform may need more, by how far they move. 0 if trajectories tell all.
  [[nodiscard]] int fewest_instants() const { return fewest_instants_; }

  /// With as many, no step is over a 64th of the contrast.
  static constexpr int most_instants = 64;

 private:
  void follow_placements(std::span<PlacedObject> objects);
  void find_changes(double subframe, std::span<PlacedObject> objects);

  const Scene& scene_;
  std::vector<std::optional<Placement>> at_rest_;  ///< Of each joint that instants leave as it is.
  int fewest_instants_ = 0;
};

}  // namespace octaray
