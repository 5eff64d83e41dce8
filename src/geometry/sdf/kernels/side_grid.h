#pragma once

#include <cstdint>
#include <vector>

#include "geometry/sdf/kernels/patch_fitter.h"
#include "geometry/sdf/united_field.h"

namespace octaray::sdf {

/// Tells which side of a field's surface a point is on without evaluating the field, unless it is near.
class SideGrid {
 public:
  struct Sides {
    Mask is_known;
    Mask is_inside;
  };

  /// It knows nothing.
  SideGrid() = default;
  /// The patches must cover all of the surface that is in the box.
  SideGrid(const UnitedField& field, std::span<const Patch<float>> patches, const Bounds<float>& box);

  [[nodiscard]] Sides at(const Float3& p) const;

 private:
  static constexpr std::uint32_t side = 128;
  /// Two bits for each voxel.
  static constexpr std::uint32_t known = 1;
  static constexpr std::uint32_t inside = 2;
  static constexpr std::uint32_t voxels_per_word = 16;

  Bounds<float> box_;
  Vec3<float> voxels_per_unit_{};
  std::vector<std::uint32_t> words_;
};

}  // namespace octaray::sdf
