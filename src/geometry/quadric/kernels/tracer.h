#pragma once

#include "geometry/kernels/bvh_stream.h"
#include "geometry/kernels/geometry_tracer.h"
#include "geometry/quadric/quadric_plan.h"

namespace octaray::quadric {

std::unique_ptr<GeometryPlan> plan(std::span<const PlacedObject> objects, const PlanContext& context);

/// A hit's primitive is its place among the entries of the tree's leaves or, with no tree, its object.
class Tracer final : public GeometryTracer {
 public:
  Tracer(const QuadricSet& set, const Eye& eye)
      : set_(set),
        eye_(eye.position),
        sees_fields_(eye.sees_fields),
        sheet_lift_(eye.limits.sheet_lift()),
        weld_(eye.limits.weld()),
        walk_(set.tree()),
        stream_(set.tree()) {}

  void intersect(const Query& query) override;
  void describe(const Description& description) override;
  void enclose(const Enclosure& enclosure) override;

 private:
  [[nodiscard]] LeafEntry entry_of(std::uint32_t primitive) const;
  [[nodiscard]] std::uint32_t primitive_at(const float* leaf, int slot) const;
  [[nodiscard]] bool moves() const { return !set_.velocities().empty(); }
  [[nodiscard]] Vec3<float> velocity_of(std::uint32_t primitive) const;
  [[nodiscard]] Float3 velocities_in(const float* leaf) const;
  [[nodiscard]] Float3 centers_at(const float* leaf, float time) const;
  void meet_ball(const Query& query, std::size_t first, std::size_t end, const Ball& ball,
                 std::uint32_t primitive) const;
  void meet(const Query& query, std::size_t first, std::size_t end, const LeafEntry& entry,
            std::uint32_t primitive) const;
  void lift(const Query& query, std::size_t packet, const Flat& sheet, bool is_pane,
            Crossing& crossing) const;
  void break_ties(const Query& query, std::size_t packet, const QuadricSet::Object& object,
                  Crossing& crossing) const;
  bool trace_together(const Query& blocks, const Sheaf& sheaf, const Cone& hull, unsigned members);
  void trace_alone(const Query& query);
  void describe(const Description& description, std::size_t packet, Mask own) const;

  const QuadricSet& set_;
  Vec3<float> eye_;
  bool sees_fields_;
  Footprint sheet_lift_;
  Footprint weld_;
  BvhWalk walk_;
  BvhStream stream_;
};

}  // namespace octaray::quadric
