#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "geometry/aggregate.h"
#include "geometry/kernels/geometry_tracer.h"
#include "geometry/kernels/instance_search.h"

namespace octaray {

/// Hands rays on to an aggregate's members. Those for instances go in rounds: each ray finds the next few
/// boxes that it enters, and all the rays for one member then go together, whichever of its copies they are
/// in.
class AggregateTracer final : public GeometryTracer {
 public:
  AggregateTracer(const Aggregate& aggregate, const Eye& eye);

  void intersect(const Query& query) override;
  void describe(const Description& description) override;
  void enclose(const Enclosure& enclosure) override;

 private:
  /// A ray or a point, by its number, inside an instance.
  struct Visit {
    std::uint32_t ray;
    std::uint32_t instance;
    float start;        ///< The member's own ray starts here, where floats are precise for it.
    float stretch = 1;  ///< A length in the member's space, over the same length in ours.
  };

  GeometryTracer& tracer_of(std::size_t member);
  [[nodiscard]] Line line_of(std::span<const RayPacket> rays, std::uint32_t ray) const;
  void intersect_instances(const Query& query);
  void for_each_run(auto visit_run);
  void for_each_member(std::span<const RayPacket> rays, auto visit_member);
  void enter(const Query& query, const Member& member, std::span<const Visit> visits, GeometryTracer& tracer);
  void share_ties(const Query& query, const Visit& visit, std::size_t inner_ray, bool has_sheets);
  void enclose_in_instances(const Enclosure& enclosure);
  void describe_instances(const Description& description);
  void carry_out(const Description& description, const Visit& visit, std::size_t inner_ray) const;

  const Aggregate& aggregate_;
  Vec3<float> eye_;
  bool sees_fields_;
  Footprint sheet_lift_;
  std::vector<std::unique_ptr<GeometryTracer>> tracers_;
  InstanceSearch search_;
  std::vector<std::pair<std::uint32_t, Entries>> searching_;
  std::vector<Visit> visits_;
  std::vector<RayPacket> inner_rays_;
  std::vector<Hit> inner_hits_;
  std::vector<Float> inner_steps_;
  std::vector<Float> inner_marched_far_;
  std::vector<Float3> inner_places_;
  std::vector<Float> inner_times_;
  std::vector<Occupant> inner_occupants_;
  std::vector<Containment> inner_containments_;
  std::vector<SurfacePoint> inner_points_;
};

}  // namespace octaray
