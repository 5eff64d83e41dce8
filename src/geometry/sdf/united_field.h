#pragma once

#include <memory>
#include <span>
#include <vector>

#include "geometry/march_limits.h"
#include "geometry/sdf/compile.h"

namespace octaray::sdf {

/// The field of one object, with the number that its surfaces count from.
struct FieldObject {
  std::shared_ptr<const CompiledField> compiled;
  std::uint32_t first_surface;
};

/// The union of the fields of several objects, which is traced as fast as one, in floats about an anchor.
struct UnitedField : FieldCode {
  UnitedField(std::span<const FieldObject> objects, const Vector& anchor);

  /// From the anchor's space to that of the object that a surface belongs to.
  [[nodiscard]] const Affine<float>& to_object(std::uint32_t surface) const;

  std::vector<std::pair<std::uint32_t, Affine<float>>> frames;  ///< By each object's first surface.
};

/// What a field's octree is built for.
struct TreeSettings {
  /// By the distance from the anchor. No eye that uses the tree has a coarser one.
  Footprint tolerance;
  bool prune;
  bool has_scattered_rays;
};

}  // namespace octaray::sdf
