#pragma once

#include <vector>

#include "geometry/kernels/geometry_tracer.h"
#include "geometry/sdf/kernels/evaluator.h"
#include "geometry/sdf/kernels/field_view.h"
#include "geometry/sdf/kernels/landing_programs.h"
#include "geometry/sdf/kernels/surface_mixer.h"

namespace octaray::sdf {

/// Finds the normals and the surfaces where rays have landed. A program runs on a whole packet, so scattered
/// hits are first sorted by theirs.
class FieldDescriber {
 public:
  FieldDescriber(const CellTree& tree, const FieldView& view, const LandingPrograms& programs)
      : tree_(tree), view_(view), programs_(programs), gradients_(tree.depth()), mixer_(tree.depth()) {}

  void describe(const Description& description);

 private:
  static constexpr std::uint32_t no_ray = 0xffffffffU;

  void describe_waiting(const Description& description, std::uint32_t program);
  /// `rays` are in the field's space. Sets all lanes of `point_`.
  void evaluate(const Description& description, const Program& program, const RayPacket& rays, Mask chosen);

  const CellTree& tree_;
  const FieldView& view_;
  const LandingPrograms& programs_;
  Evaluator<Dual> gradients_;
  SurfaceMixer mixer_;
  SurfacePoint point_{};
  /// A list of waiting rays for each program.
  std::vector<std::uint32_t> first_ray_;
  std::vector<std::uint32_t> next_ray_;
  std::vector<std::uint32_t> waiting_programs_;
};

}  // namespace octaray::sdf
