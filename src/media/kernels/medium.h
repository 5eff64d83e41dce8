#pragma once

#include "geometry/kernels/enclosure.h"
#include "materials/material_table.h"

namespace octaray {

/// What a ray travels through.
struct Medium {
  Float substance;  ///< As `MaterialValues` has it, so 0 is air.
  Float ior;
  Float3 extinction;  ///< For each unit of length.
  Float3 scattering;  ///< The part of that which is not absorbed.
  Float anisotropy;
  Float3 face_tint;  ///< What passes each time that light enters or leaves it.
  Float dispersion;  ///< 1 over the Abbe number.
  /// The path's place in the spectrum, from 0 for red to 1 for blue. It is negative until the path has been
  /// split into colours.
  Float hue;

  static Medium air() { return {0.0F, 1.0F, {}, {}, 0.0F, splat<Float>(1.0F), 0.0F, 0.0F}; }
  /// Behind a surface of a see-through material.
  static Medium of(const MaterialValues<Float>& material);
  static Medium of(const MaterialTable& table, const Occupant& occupant);

  /// Sets the hue, and the index for it.
  void disperse(Float to_hue);
  /// What a path is multiplied by when it is split. Its mean over all hues is white.
  [[nodiscard]] Float3 color_of_hue() const;

  /// By Beer's law.
  [[nodiscard]] Float3 transmittance(Float distance) const {
    if (none(largest(extinction) > 0.0F)) return splat<Float>(1.0F);
    return each(extinction, [&](Float rate) { return exp(-rate * distance); });
  }

  /// Paths carry radiance over the square of the index, so light from a source in here is multiplied by this.
  [[nodiscard]] Float source_weight() const { return 1.0F / square(ior); }
};

}  // namespace octaray
