#include "motion/shutter.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "camera/film_space.h"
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

/// The placements that move whole objects, as a tree. They point into a scene.
struct Skeleton {
  static constexpr std::size_t none = -1;
  struct Joint {
    Placement* placement;
    std::size_t parent;
  };

  explicit Skeleton(Scene& scene) { add(scene.objects, none); }

  void add(std::span<Object> objects, std::size_t parent) {
    for (Object& object : objects) {
      std::size_t last = parent;
      const auto join = [&](Placement& placement) {
        joints.push_back({&placement, last});
        last = joints.size() - 1;
      };
      // A scatter's placement is that of each copy.
      if (!std::holds_alternative<object::Scatter>(object.form)) join(object.placement);
      if (auto* field = std::get_if<object::Sdf>(&object.form)) join(field->shape.placement);
      auto* const group = std::get_if<object::Group>(&object.form);
      group != nullptr ? add(group->of, last) : leaves.push_back(last);
    }
  }

  [[nodiscard]] Transform to_scene(std::size_t joint) const {
    return joint == none ? Transform{}
                         : to_scene(joints[joint].parent) * to_transform(*joints[joint].placement);
  }

  std::vector<Joint> joints;
  std::vector<std::size_t> leaves;  ///< The last joint of each placed object.
};

bool are_alike(const Placement& a, const Placement& b) {
  return std::tie(a.center, a.scale, a.rotate, a.translate) ==
         std::tie(b.center, b.scale, b.rotate, b.translate);
}

void set_subframe(Scene& scene, double subframe) {
  scene.subframe = subframe;
  if (scene.animate) scene.animate(scene);
}

/// A scatter stands on its ground, wherever that goes.
void let_scatters_follow(std::span<PlacedObject> objects) {
  for (PlacedObject& placed : objects) {
    const auto* scatter = std::get_if<object::Scatter>(&placed.object->form);
    if (scatter == nullptr) continue;
    const auto ground = std::ranges::find_if(
        objects, [&](const PlacedObject& other) { return other.answers_to(scatter->on); });
    if (ground != objects.end()) placed.trajectory = ground->trajectory;
  }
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

std::optional<Trajectory> camera_trajectory(const Scene& scene, const Bounds<double>& subject) {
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
  const double shutter = scene_.camera.shutter;
  Scene moving = scene_;
  const Skeleton skeleton(moving);
  const auto placements =
      skeleton.joints | std::views::transform([](const auto& joint) { return *joint.placement; });
  at_rest_.assign_range(placements);
  const auto for_each_pose = [&](std::size_t segments, auto visit) {
    for (std::size_t pose = 0; pose <= segments; ++pose) {
      set_subframe(moving, scene_.subframe + Trajectory::time_of(pose, segments, shutter));
      visit();
    }
  };

  std::map<std::size_t, std::shared_ptr<const Trajectory>> trajectories;
  set_subframe(moving, scene_.subframe);
  for_each_pose(first_segments, [&, middle = std::vector(std::from_range, placements)] {
    for (std::size_t joint = 0; joint < middle.size(); ++joint) {
      if (!are_alike(placements[static_cast<std::ptrdiff_t>(joint)], middle[joint])) trajectories[joint];
    }
  });
  for (const std::size_t segments : {first_segments, Trajectory::most_segments}) {
    std::map<std::size_t, std::vector<Transform>> unsettled;
    for (const auto& [joint, trajectory] : trajectories) {
      if (!trajectory || trajectory->segments() == first_segments) unsettled[joint];
    }
    if (unsettled.empty()) break;
    for_each_pose(segments, [&] {
      for (auto& [joint, frames] : unsettled) frames.push_back(skeleton.to_scene(joint));
    });
    for (const auto& [joint, frames] : unsettled)
      trajectories[joint] = std::make_shared<Trajectory>(frames, shutter);
  }

  for (auto [placed, leaf] : std::views::zip(objects, skeleton.leaves)) {
    std::size_t joint = leaf;
    while (joint != Skeleton::none && !trajectories.contains(joint)) joint = skeleton.joints[joint].parent;
    if (joint != Skeleton::none && !trajectories[joint]->is_still()) placed.trajectory = trajectories[joint];
  }
  let_scatters_follow(objects);
}

Scene Shutter::instant(double subframe) const {
  Scene moved = at_subframe(scene_, subframe);
  moved.camera = scene_.camera;
  const Skeleton skeleton(moved);
  for (const auto& [joint, placement] : std::views::zip(skeleton.joints, at_rest_))
    *joint.placement = placement;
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
