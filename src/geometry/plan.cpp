#include "geometry/plan.h"

namespace octaray {

ObjectSet::ObjectSet(std::span<const PlacedObject> objects, const PlanContext& context)
    : kernels_(context.kernels) {
  for (const Planner plan_kind : kernels_.kinds) {
    const GeometryPlan& plan = *plans_.emplace_back(plan_kind(objects, context));
    surfaces.insert(surfaces.end(), plan.surfaces.begin(), plan.surfaces.end());
    subject.include(plan.subject);
    fills_space = fills_space || plan.fills_space;
  }
}

std::shared_ptr<const Geometry> ObjectSet::build(const Vantage& vantage) const {
  std::vector<Member> members;
  std::uint32_t first_surface = 0;
  for (const auto& plan : plans_) {
    for (Member& member : plan->build(vantage)) {
      member.first_surface += first_surface;
      members.push_back(std::move(member));
    }
    first_surface += static_cast<std::uint32_t>(plan->surfaces.size());
  }
  return kernels_.to_geometry(Aggregate::of(std::move(members), vantage.eye, vantage.limits, kernels_.lanes));
}

}  // namespace octaray
