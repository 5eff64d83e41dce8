#pragma once

#include "geometry/kernels/enclosure.h"
#include "geometry/sdf/kernels/cell_bins.h"
#include "geometry/sdf/kernels/cell_tree.h"
#include "geometry/sdf/kernels/evaluator.h"
#include "geometry/sdf/kernels/field_view.h"
#include "geometry/sdf/kernels/surface_mixer.h"

namespace octaray::sdf {

/// Finds which points are inside a see-through field, and what it is filled with there.
class FieldInterior {
 public:
  FieldInterior(const CellTree& tree, const FieldView& view)
      : tree_(tree), view_(view), distances_(tree.depth()), mixer_(tree.depth()) {}

  /// `sides` may be null.
  void enclose(const Enclosure& enclosure, const SideGrid* sides);

 private:
  /// Gives the surface that each chosen point is inside of, or `no_surface`.
  Word surfaces_around(const Program& program, const Float3& points, Mask chosen);

  const CellTree& tree_;
  const FieldView& view_;
  Evaluator<Float> distances_;
  SurfaceMixer mixer_;
  SurfacePoint point_{};
  CellBins bins_;
  std::vector<Word> surfaces_;
};

}  // namespace octaray::sdf
