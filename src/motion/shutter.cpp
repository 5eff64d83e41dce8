#include "motion/shutter.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "camera/film_space.h"
#include "motion/skeleton.h"
#include "scene/scene_digest.h"

namespace octaray {
namespace {

/// Most paths show in so many segments that they need fewer still.
constexpr std::size_t first_segments = 8;
/// For what has no edges, such as the sky and the fog.
constexpr int gentle_instants = 8;
constexpr int fewest_deforming_instants = 4;
/// An instant of a whole shader costs nothing to make.
constexpr int shader_instants = 256;

void set_subframe(Scene& scene, double subframe) {
  scene.subframe = subframe;
  if (scene.animate) scene.animate(scene);
}

void for_each_pose(Scene& moving, const Scene& frame, std::size_t segments, const auto& visit) {
  for (std::size_t pose = 0; pose <= segments; ++pose) {
    set_subframe(moving, frame.subframe + Trajectory::time_of(pose, segments, frame.camera.shutter));
    visit();
  }
}

using Trajectories = std::map<std::size_t, std::shared_ptr<const Trajectory>>;

/// For each joint that moves. The skeleton is that of `moving`.
Trajectories follow_joints(const Skeleton& skeleton, Scene& moving, const Scene& frame) {
  Trajectories trajectories;
  std::map<std::size_t, std::vector<Transform>> unsettled;
  for (std::size_t joint = 0; joint < skeleton.joints.size(); ++joint) {
    if (skeleton.joints[joint].moves && !skeleton.grows(joint)) unsettled[joint];
  }
  for (const std::size_t segments : {first_segments, Trajectory::most_segments}) {
    if (unsettled.empty()) break;
    for_each_pose(moving, frame, segments, [&] {
      for (auto& [joint, frames] : unsettled) frames.push_back(skeleton.to_scene(joint));
    });
    for (auto& [joint, frames] : unsettled)
      trajectories[joint] = std::make_shared<Trajectory>(std::exchange(frames, {}), frame.camera.shutter);
    std::erase_if(unsettled,
                  [&](const auto& entry) { return trajectories[entry.first]->segments() < segments; });
  }
  return trajectories;
}

/// Of the fog, the background and the like.
std::uint64_t digest_of_settings(const Scene& scene) {
  const Scene settings{
      .integrator = scene.integrator, .march = scene.march, .background = scene.background, .fog = scene.fog};
  return SceneDigests(settings).of_all().digest;
}

}  // namespace

Scene at_subframe(const Scene& scene, double subframe) {
  Scene moved = scene;
  set_subframe(moved, scene.subframe + subframe);
  return moved;
}

std::optional<Trajectory> camera_trajectory(const Scene& scene, const Subject& subject) {
  const double shutter = scene.camera.shutter;
  if (shutter == 0) return std::nullopt;
  Scene moving = scene;
  const auto follow = [&](std::size_t segments) {
    std::vector<Transform> frames(segments + 1);
    for (std::size_t i = 0; i < frames.size(); ++i) {
      set_subframe(moving, scene.subframe + Trajectory::time_of(i, segments, shutter));
      // It may pass right through what it looks at.
      if (!moving.camera.upward()) moving.camera = scene.camera;
      frames[i] = film_to_scene(Viewpoint(moving, subject));
    }
    return Trajectory(frames, shutter);
  };
  const Trajectory rough = follow(first_segments);
  if (rough.is_still()) return std::nullopt;
  return rough.segments() < first_segments ? rough : follow(Trajectory::most_segments);
}

Shutter::Shutter(const Scene& scene, std::span<PlacedObject> objects) : scene_(scene) {
  const double shutter = scene.camera.shutter;
  if (shutter == 0) return;
  if (scene.animate) follow_placements(objects);
  // They are uneven, so that no steady cycle looks still at them all.
  for (const double share : {-0.5, -0.19, 0.31, 0.5}) find_changes(share * shutter, objects);
}

void Shutter::follow_placements(std::span<PlacedObject> objects) {
  Scene moving = scene_;
  Skeleton skeleton(moving);
  for (const Skeleton::Joint& joint : skeleton.joints) at_rest_.emplace_back(*joint.placement);
  set_subframe(moving, scene_.subframe);
  skeleton.mark_rest();
  for_each_pose(moving, scene_, first_segments, [&] { skeleton.note_changes(); });
  for (std::size_t joint = 0; joint < at_rest_.size(); ++joint) {
    if (skeleton.grows(joint)) at_rest_[joint].reset();
  }
  const Trajectories trajectories = follow_joints(skeleton, moving, scene_);
  for (auto [placed, leaf] : std::views::zip(objects, skeleton.leaves)) {
    std::size_t joint = leaf;
    while (joint != Skeleton::none && !trajectories.contains(joint)) joint = skeleton.joints[joint].parent;
    if (joint != Skeleton::none && !trajectories.at(joint)->is_still())
      placed.trajectory = trajectories.at(joint);
  }
  for (PlacedObject& placed : objects) {
    const PlacedObject* const carrier = carrier_of(placed, objects);
    if (carrier != &placed) placed.trajectory = carrier != nullptr ? carrier->trajectory : nullptr;
  }
}

Scene Shutter::instant(double subframe) const {
  Scene moved = at_subframe(scene_, subframe);
  moved.camera = scene_.camera;
  const Skeleton skeleton(moved);
  for (const auto& [joint, placement] : std::views::zip(skeleton.joints, at_rest_)) {
    if (placement) *joint.placement = *placement;
  }
  return moved;
}

void Shutter::find_changes(double subframe, std::span<PlacedObject> objects) {
  const Scene other = instant(subframe);
  SceneDigests now(scene_);
  SceneDigests then(other);
  const auto need = [&](bool changes, int instants) {
    if (changes) fewest_instants_ = std::max(fewest_instants_, instants);
  };
  const std::vector<PlacedObject> others = place_objects(other.objects);
  for (auto [placed, later] : std::views::zip(objects, others)) {
    placed.deforms = placed.deforms || placed.to_scene != later.to_scene ||
                     now.of_form(*placed.object) != then.of_form(*later.object);
    need(placed.deforms, std::holds_alternative<object::Sdf>(placed.object->form) ? fewest_deforming_instants
                                                                                  : most_instants);
  }
  for (const auto& [light, later] : std::views::zip(scene_.lights, other.lights)) {
    const bool has_tables = std::holds_alternative<light::Environment>(light.form) ||
                            std::holds_alternative<light::Sky>(light.form);
    need(now.of(light) != then.of(later), has_tables ? gentle_instants : most_instants);
  }
  for (const auto& [material, later] : std::views::zip(scene_.materials, other.materials))
    need(now.of(material.second) != then.of(later.second), most_instants);
  need(digest_of_settings(scene_) != digest_of_settings(other), gentle_instants);
  need(scene_.shader && now.of(*scene_.shader) != then.of(*other.shader), shader_instants);
}

}  // namespace octaray
