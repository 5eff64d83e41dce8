#pragma once

#include "geometry/sdf/field_plan.h"
#include "geometry/sdf/kernels/cone_marcher.h"
#include "geometry/sdf/kernels/field_describer.h"
#include "geometry/sdf/kernels/field_interior.h"
#include "geometry/sdf/kernels/proxy_tracer.h"
#include "geometry/sdf/kernels/scouts.h"

namespace octaray::sdf {

extern const FieldKernels field_kernels;
std::vector<FieldSample> sample(const FieldCode& field, std::span<const Vec3<float>> points);

/// Finds where rays meet one field: by cones as far as they travel together, and then one by one. A hit's
/// primitive is the number of the pruned program that the ray landed in.
class FieldTracer final : public GeometryTracer {
 public:
  FieldTracer(const CellTree& tree, const Eye& eye);

  void intersect(const Query& query) override;
  void describe(const Description& description) override { describer_.describe(description); }
  void enclose(const Enclosure& enclosure) override {
    interior_.enclose(enclosure, proxy_ ? &proxy_->proxy().sides_of_points : nullptr);
  }

 private:
  void trace(const Query& query);
  void march(const Query& query);
  /// From `start` on, as far as they are in the field's bounds.
  [[nodiscard]] MarchedRays set_out(const Query& query, std::size_t packet, float start) const;
  void hand_over(const Query& query, std::size_t first_block, std::size_t end_block);

  const CellTree& tree_;
  FieldView view_;
  Stepper stepper_;
  LandingPrograms programs_;
  ConeMarcher cones_;
  StreamMarcher stream_;
  Scouts scouts_;
  FieldDescriber describer_;
  FieldInterior interior_;
  std::optional<ProxyTracer> proxy_;
  bool has_asked_for_proxy_ = false;
  std::vector<Float> own_far_;
  std::vector<float> starts_;  ///< Where each block has to go on ray by ray.
  std::vector<MarchedRays> scouted_;
};

}  // namespace octaray::sdf
