#pragma once

#include <span>
#include <vector>

#include "math/affine.h"
#include "math/bounds.h"

namespace octaray {

/// A map that changes while the shutter is open: straight between keys that are evenly spaced in time.
struct AnimatedTransform {
  std::vector<Affine<float>> keys;
  float keys_per_frame;
};

/// How something moves as a whole. It is built at rest, as it stands at the frame's own moment, and each pose
/// leads from there to where it is at another time.
class Trajectory {
 public:
  /// The times of the poses for so many segments, in frames from the frame's own moment.
  static double time_of(std::size_t pose, std::size_t segments, double shutter) {
    return (static_cast<double>(pose) / static_cast<double>(segments) - 0.5) * shutter;
  }
  static constexpr std::size_t most_segments = 64;

  /// `frames` place it in the scene, over a number of segments that is a power of two. It keeps only as many
  /// as the path needs.
  Trajectory(std::span<const Transform> frames, double shutter);

  [[nodiscard]] std::size_t segments() const { return poses_.size() - 1; }
  [[nodiscard]] bool is_still() const;
  [[nodiscard]] Transform pose_at(double time) const;
  /// The farthest that any point of a box travels.
  [[nodiscard]] double longest_way(const Bounds<double>& at_rest) const;
  /// For points that are relative to `origin`.
  [[nodiscard]] AnimatedTransform from_rest(const Vector& origin) const;
  [[nodiscard]] AnimatedTransform to_rest(const Vector& origin) const;
  /// Over the whole shutter, in units a frame.
  [[nodiscard]] Vector mean_velocity(const Vector& at_rest) const;
  /// Holds a box wherever it goes, if it goes straight on from the frame's own moment at this velocity
  /// itself.
  [[nodiscard]] Bounds<double> swept(const Bounds<double>& at_rest, const Vector& velocity = {}) const;

 private:
  [[nodiscard]] AnimatedTransform about(const Vector& origin, bool is_inverted) const;

  std::vector<Transform> poses_;
  double shutter_;
};

}  // namespace octaray
