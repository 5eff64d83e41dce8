#include "geometry/sdf/kernels/field_tracer.h"

#include "geometry/sdf/field_plan.h"

namespace octaray::sdf {
namespace {

std::shared_ptr<const Geometry> to_geometry(UnitedField field, const TreeSettings& settings) {
  return traced_by<FieldTracer>(CellTree(std::move(field), settings));
}

float value_at_anchor(const UnitedField& field) {
  Evaluator<Float> evaluator(field.depth);
  *evaluator.points() = splat<Float>(0.0F);
  return lane(*evaluator.run(field.nodes, field.whole, 1), 0);
}

}  // namespace

std::unique_ptr<GeometryPlan> plan(std::span<const PlacedObject> objects, const PlanContext& context) {
  return new_plan(objects, context, {to_geometry, value_at_anchor});
}

FieldTracer::FieldTracer(const CellTree& tree, const Eye& eye)
    : tree_(tree),
      view_(tree.field(), eye),
      stepper_(view_, tree.depth()),
      programs_(tree),
      cones_(tree, stepper_, programs_),
      stream_(tree, stepper_),
      describer_(tree, view_, programs_) {
  view_.bounds = view_.bounds.overlap(tree.bounds());
}

void FieldTracer::intersect(const Query& query) {
  if (query.wants_hits() && !query.sheaves.empty()) programs_.clear();
  for (std::size_t index = 0; index < query.sheaf_count(); ++index) {
    const Query blocks = query.sheaf(index);
    std::array<float, sheaf_blocks> starts{};
    starts.fill(query.near);
    if (!query.sheaves.empty()) starts = cones_.march(blocks, query.sheaves[index].from_eye_at(view_.eye));
    for (std::size_t packet = 0; packet < blocks.rays.size(); ++packet) {
      const float start = starts[packet / block_packets];
      if (start == unlimited || none(blocks.rays[packet].far > start)) continue;
      const RayPacket rays = blocks.rays[packet].from_eye_at(view_.eye);
      const auto [enter, leave] = cross_box(rays.origin, rays.direction, view_.bounds);
      const Float t = max(enter, start);
      const Float far = min(rays.far, min(leave, view_.max_distance));
      const Word number =
          lane_numbers() + static_cast<std::uint32_t>((index * sheaf_packets + packet) * lanes);
      stream_.add({rays.origin, rays.direction, t, far, far, 0.0F, number, 0U},
                  is_finite(sum(rays.origin + rays.direction)) & (t < far));
    }
  }
  stream_.finish(query);
  stepper_.report(*query.counts);
}

}  // namespace octaray::sdf
