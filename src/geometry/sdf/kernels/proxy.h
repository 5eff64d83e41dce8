#pragma once

#include "geometry/sdf/kernels/carving.h"
#include "geometry/sdf/kernels/patch_tree.h"
#include "geometry/sdf/kernels/side_grid.h"
#include "geometry/sdf/united_field.h"

namespace octaray::sdf {

/// What scattered rays meet in place of a field, so that they need not march.
struct Proxy {
  /// The patches cover the cube with this centre and side. `beyond` is what is left of the field outside it.
  Proxy(const UnitedField& field, const Program& beyond, const PatchSettings& settings, ProxySides sides,
        const Vec3<float>& center, float side);

  bool is_two_sided;  ///< Then it has no carving.
  float depth;        ///< As in `PatchSettings`.
  Carving carving;
  PatchTree patches;
  SideGrid sides_of_points;  ///< Only for a volume of one material.
  bool is_whole;             ///< Or else rays have to march outside the cube.
  bool is_useful;            ///< Or else they would have to everywhere.
};

}  // namespace octaray::sdf
