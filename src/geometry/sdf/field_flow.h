#pragma once

#include <memory>
#include <span>

#include "geometry/sdf/field_kernels.h"
#include "geometry/sdf/united_field.h"

namespace octaray::sdf {

/// Where the points of a field's surface are at another time. Each goes with the primitives that it is on,
/// and with whatever else has moved the surface there: a radius, a blend, or the time in GLSL.
class FieldFlow {
 public:
  /// Whether they have the same instructions, as they must.
  static bool can_follow(const CompiledField& now, const CompiledField& then);

  /// Points are relative to `origin`.
  FieldFlow(const std::shared_ptr<const CompiledField>& now, const std::shared_ptr<const CompiledField>& then,
            const Vector& origin, const FieldKernels& kernels);

  /// `whole` moves the object itself.
  void advance(std::span<Vec3<float>> points, const Affine<float>& whole) const;

 private:
  void swell(std::span<Vec3<float>> points) const;

  const FieldKernels& kernels_;
  UnitedField now_;
  UnitedField then_;
  UnitedField in_place_;  ///< The later shapes, placed as they are now.
};

}  // namespace octaray::sdf
