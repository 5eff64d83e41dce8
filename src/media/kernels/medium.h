#pragma once

#include "geometry/kernels/enclosure.h"
#include "materials/material_table.h"

namespace octaray {

/// What a ray travels through.
struct Medium {
  Float substance;  ///< As `MaterialValues` has it, so 0 is air.
  Float ior;
  Float3 absorption;  ///< For each unit of length.
  Float3 face_tint;   ///< What passes each time that light enters or leaves it.

  static Medium air() { return {0.0F, 1.0F, splat<Float>(0.0F), splat<Float>(1.0F)}; }
  /// Behind a surface of a see-through material.
  static Medium of(const MaterialValues<Float>& material);
  static Medium of(const MaterialTable& table, const Occupant& occupant);

  /// By Beer's law.
  [[nodiscard]] Float3 transmittance(Float distance) const {
    if (none(largest(absorption) > 0.0F)) return splat<Float>(1.0F);
    return each(absorption, [&](Float rate) { return exp(-rate * distance); });
  }
  /// Paths carry radiance over the square of the index, so light from a source in here is multiplied by this.
  [[nodiscard]] Float source_weight() const { return 1.0F / square(ior); }
};

}  // namespace octaray
