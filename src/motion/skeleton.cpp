#include "motion/skeleton.h"

#include <tuple>

namespace octaray {
namespace {

/// Of its size, from the frame's own moment.
constexpr double most_rigid_growth = 0.05;

}  // namespace

void Skeleton::add(std::span<Object> objects, std::size_t parent) {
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

void Skeleton::mark_rest() {
  for (Joint& joint : joints) joint.at_rest = *joint.placement;
}

void Skeleton::note_changes() {
  const auto values = [](const Placement& own) {
    return std::tie(own.center, own.scale, own.rotate, own.translate);
  };
  for (Joint& joint : joints) {
    const Vector growth = Vector(joint.placement->scale) / Vector(joint.at_rest.scale) - splat(1.0);
    joint.moves = joint.moves || values(*joint.placement) != values(joint.at_rest);
    joint.changes_size = joint.changes_size || largest(abs(growth)) > most_rigid_growth;
  }
}

bool Skeleton::grows(std::size_t joint) const {
  return joint != none && (joints[joint].changes_size || grows(joints[joint].parent));
}

Transform Skeleton::to_scene(std::size_t joint) const {
  return joint == none ? Transform{}
                       : to_scene(joints[joint].parent) * to_transform(*joints[joint].placement);
}

}  // namespace octaray
