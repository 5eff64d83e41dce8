#pragma once

#include "geometry/kernels/geometry_tracer.h"
#include "geometry/mesh/mesh_set.h"
#include "geometry/plan.h"

namespace octaray::mesh {

std::unique_ptr<GeometryPlan> plan(std::span<const PlacedObject> objects, const PlanContext& context);

/// Hands rays to Embree. A hit's instance is the number of a part, and its primitive that of a face.
class MeshTracer final : public GeometryTracer {
 public:
  MeshTracer(const MeshSet& set, const Eye& eye);

  void intersect(const Query& query) override;
  void describe(const Description& description) override;
  void enclose(const Enclosure& enclosure) override;

 private:
  void trace_together(const Query& query, std::size_t packet, const RayPacket& rays, Mask chosen);
  void trace_alone(const Query& query, std::size_t packet, const RayPacket& rays, Mask chosen);
  /// Adds to `votes_` each solid that a ray starts in.
  void vote(const Vec3<float>& point, const Vec3<float>& direction);

  const MeshSet& set_;
  Vec3<float> eye_;
  Bounds<float> bounds_;
  Bounds<float> solid_bounds_;
  bool any_leaks_;
  QueryContext context_{};
  std::vector<TriangleTree::Crossing> crossings_;
  std::vector<std::uint32_t> votes_;
};

}  // namespace octaray::mesh
