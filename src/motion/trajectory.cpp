#include "motion/trajectory.h"

#include <algorithm>
#include <ranges>

namespace octaray {
namespace {

/// A chord may stray from the path by this share of the whole path's length.
constexpr double chord_tolerance = 1e-3;
/// Half way along a chord of a turn, a thing has shrunk by no more than this.
constexpr double most_shrinkage = 2e-4;
/// Between its keys, a turning thing bulges by less than this share of the box that it sweeps.
constexpr double sweep_margin = 0.02;

/// Whether chords over `stride` segments stand for a path.
bool chords_follow(std::span<const Vector> path, std::size_t stride, double most_error) {
  double way = 0;
  double error = 0;
  for (std::size_t i = 0; i + 1 < path.size(); ++i) {
    way += length(path[i + 1] - path[i]);
    const std::size_t first = i - i % stride;
    const double share = static_cast<double>(i - first) / static_cast<double>(stride);
    error = max(error, length(path[first] + (path[first + stride] - path[first]) * share - path[i]));
  }
  constexpr double rounding = 1e-12;
  return error <= min(chord_tolerance * way, most_error) + rounding * length(path.front());
}

}  // namespace

Trajectory::Trajectory(std::span<const Transform> frames, double shutter) : shutter_(shutter) {
  const Transform& rest = frames[frames.size() / 2];
  const Transform from_scene = inverse(rest);
  std::vector<Transform> all(frames.size());
  for (std::size_t i = 0; i < frames.size(); ++i) {
    // A scale may pass through zero.
    if (std::isnormal(frames[i].determinant()) && frames[i] != rest) all[i] = frames[i] * from_scene;
  }
  // The frame's own moment is always a key.
  std::size_t stride = frames.size() / 2;
  const auto refine = [&](auto point_of, double most_error) {
    const std::vector<Vector> path(std::from_range, all | std::views::transform(point_of));
    while (stride > 1 && !chords_follow(path, stride, most_error)) stride /= 2;
  };
  refine([&](const Transform& pose) { return pose.point(rest.offset); }, infinity);
  for (const auto row : {&Transform::x, &Transform::y, &Transform::z}) {
    refine([&](const Transform& pose) { return pose.*row; }, most_shrinkage);
    refine([&](const Transform& pose) { return inverse(pose).*row; }, most_shrinkage);
  }
  poses_.assign_range(all | std::views::stride(stride));
}

bool Trajectory::is_still() const {
  return std::ranges::all_of(poses_, [](const Transform& pose) { return pose == Transform{}; });
}

Transform Trajectory::pose_at(double time) const {
  const double place = clamp(time / shutter_ + 0.5, 0.0, 1.0) * static_cast<double>(segments());
  const std::size_t first = std::min(static_cast<std::size_t>(place), segments() - 1);
  const auto between = [&](Vector Transform::* part) {
    return poses_[first].*part +
           (poses_[first + 1].*part - poses_[first].*part) * (place - static_cast<double>(first));
  };
  return {between(&Transform::x), between(&Transform::y), between(&Transform::z),
          between(&Transform::offset)};
}

double Trajectory::longest_way(const Bounds<double>& at_rest) const {
  if (!at_rest.finite()) return infinity;
  double longest = 0;
  for (unsigned corner = 0; corner < 8; ++corner) {
    const Vector point =
        at_rest.low + at_rest.size() * cast<double>(Vec3{corner & 1U, corner >> 1 & 1U, corner >> 2});
    double way = 0;
    for (std::size_t i = 0; i < segments(); ++i)
      way += length(poses_[i + 1].point(point) - poses_[i].point(point));
    longest = max(longest, way);
  }
  return longest;
}

AnimatedTransform Trajectory::about(const Vector& origin, bool is_inverted) const {
  AnimatedTransform animated{std::vector<Affine<float>>(poses_.size()),
                             static_cast<float>(static_cast<double>(segments()) / shutter_)};
  std::ranges::transform(poses_, animated.keys.begin(), [&](const Transform& pose) {
    return cast<float>(translation(-origin) * (is_inverted ? inverse(pose) : pose) * translation(origin));
  });
  return animated;
}

AnimatedTransform Trajectory::from_rest(const Vector& origin) const { return about(origin, false); }
AnimatedTransform Trajectory::to_rest(const Vector& origin) const { return about(origin, true); }

Vector Trajectory::mean_velocity(const Vector& at_rest) const {
  return (poses_.back().point(at_rest) - poses_.front().point(at_rest)) / shutter_;
}

Bounds<double> Trajectory::swept(const Bounds<double>& at_rest, const Vector& velocity) const {
  if (at_rest.empty()) return at_rest;
  if (!at_rest.finite()) return Bounds<double>::endless();
  Bounds<double> whole_way;
  Bounds<double> relative;
  for (std::size_t i = 0; i < poses_.size(); ++i) {
    const Bounds<double> box = transformed(poses_[i], at_rest);
    const Vector way = velocity * time_of(i, segments(), shutter_);
    whole_way.include(box);
    relative.include(Bounds<double>{box.low - way, box.high - way});
  }
  return relative.grown(sweep_margin * largest(whole_way.size()));
}

}  // namespace octaray
