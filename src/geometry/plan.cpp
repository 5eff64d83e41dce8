#include <algorithm>
#include <map>

#include "geometry/plan.h"

namespace octaray {

ObjectSet::ObjectSet(std::span<const PlacedObject> objects, const PlanContext& context)
    : kernels_(context.kernels) {
  PlanContext own = context;
  own.siblings = objects;
  // What does not deform is kept apart, so that it serves all of a shutter's instants.
  const auto manner_of = [](const PlacedObject& placed) {
    return std::pair(placed.trajectory.get(), placed.deforms);
  };
  constexpr std::pair<const Trajectory*, bool> still{};
  if (std::ranges::all_of(objects, [&](const PlacedObject& placed) { return manner_of(placed) == still; })) {
    add(objects, own);
    return;
  }
  is_divided_ = true;
  // In the order of the scene, but with what stands still first.
  std::map<std::pair<const Trajectory*, bool>, std::size_t> numbers{{still, 0}};
  std::vector<std::vector<PlacedObject>> sets(1);
  for (const PlacedObject& placed : objects) {
    const std::size_t number = numbers.try_emplace(manner_of(placed), sets.size()).first->second;
    (number < sets.size() ? sets[number] : sets.emplace_back()).push_back(placed);
  }
  for (const std::vector<PlacedObject>& moving_alike : sets) add(moving_alike, own);
}

void ObjectSet::add(std::span<const PlacedObject> moving_alike, const PlanContext& context) {
  for (const Planner plan_kind : kernels_.kinds) {
    std::unique_ptr<GeometryPlan> plan = plan_kind(moving_alike, context);
    if (plan->surfaces.empty()) continue;
    surfaces.insert(surfaces.end(), plan->surfaces.begin(), plan->surfaces.end());
    subject.join(plan->subject);
    light_reach = min(light_reach, plan->light_reach);
    remarks.join(plan->remarks);
    fills_space = fills_space || plan->fills_space;
    parts_.push_back({std::move(plan), moving_alike.front().trajectory});
  }
}

double ObjectSet::zoomed_distance(const Vector& eye) const {
  double least = infinity;
  for (const Part& part : parts_) least = min(least, part.plan->zoomed_distance(eye));
  return least;
}

std::shared_ptr<const Geometry> ObjectSet::build(const Vantage& vantage) const {
  std::vector<Member> members;
  std::uint32_t first_surface = 0;
  for (const auto& [plan, trajectory] : parts_) {
    for (Member& member : plan->build(vantage)) {
      member.first_surface += first_surface;
      if (trajectory) kernels_.set_moving(member, *trajectory, vantage.eye);
      members.push_back(std::move(member));
    }
    first_surface += static_cast<std::uint32_t>(plan->surfaces.size());
  }
  // Fields come after all that may lie flat on them, whichever moves.
  if (is_divided_)
    std::ranges::stable_partition(members,
                                  [](const Member& member) { return !member.geometry->traits.is_marched; });
  return kernels_.to_geometry(Aggregate::of(std::move(members), vantage.eye, vantage.limits, kernels_.lanes));
}

}  // namespace octaray
