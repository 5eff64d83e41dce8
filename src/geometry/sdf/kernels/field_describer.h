#pragma once

#include "geometry/kernels/geometry_tracer.h"
#include "geometry/sdf/kernels/cell_bins.h"
#include "geometry/sdf/kernels/evaluator.h"
#include "geometry/sdf/kernels/field_view.h"
#include "geometry/sdf/kernels/landing_programs.h"
#include "geometry/sdf/kernels/surface_mixer.h"

namespace octaray::sdf {

/// Finds the normals and the surfaces where rays have landed.
class FieldDescriber {
 public:
  FieldDescriber(const CellTree& tree, const FieldView& view, const LandingPrograms& programs)
      : tree_(tree), view_(view), programs_(programs), gradients_(tree.depth()), mixer_(tree.depth()) {}

  void describe(const Description& description);

 private:
  void describe_waiting(const Description& description, std::uint32_t program,
                        std::span<const std::uint32_t> numbers);
  /// `rays` are in the field's space. Sets all lanes of `point_`.
  void evaluate(const Description& description, const Program& program, const RayPacket& rays, Mask chosen);

  const CellTree& tree_;
  const FieldView& view_;
  const LandingPrograms& programs_;
  Evaluator<Dual> gradients_;
  SurfaceMixer mixer_;
  SurfacePoint point_{};
  CellBins bins_;
};

}  // namespace octaray::sdf
