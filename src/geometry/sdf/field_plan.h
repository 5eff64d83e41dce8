#pragma once

#include "geometry/plan.h"
#include "geometry/sdf/united_field.h"

/// Objects that are distance fields.
namespace octaray::sdf {

struct FieldKernels {
  std::shared_ptr<const Geometry> (*to_geometry)(UnitedField field, const TreeSettings& settings);
  SampleField sample;
  /// For a `HaloField`. The field may understate distances by up to `slack` times.
  void (*measure)(const FieldCode& field, float slack, const float* points, float* distances,
                  std::size_t packets);
};

std::unique_ptr<GeometryPlan> new_plan(std::span<const PlacedObject> objects, const PlanContext& context,
                                       const FieldKernels& kernels);

}  // namespace octaray::sdf
