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

/// The union of the fields of several objects, which is traced as fast as one, about an anchor.
struct UnitedField : FieldCode {
  /// What is left of an object, for the surfaces from its first on.
  struct Part {
    std::uint32_t first_surface;
    Affine<float> to_texture;  ///< From the anchor's space.
    float size;                ///< The side of a cube of its volume.
    std::vector<std::uint32_t> fillings;
  };

  /// Rays can be inside a field that is see-through, or that holds the eye.
  UnitedField(std::span<const FieldObject> objects, const Vector& anchor, bool has_rays_inside = false,
              bool in_doubles = false);

  /// Appends a part to a program of this field, with a hard union.
  static void unite(std::vector<std::uint32_t>& code, std::span<const std::uint32_t> part);

  [[nodiscard]] const Part& part_with(std::uint32_t surface) const;
  /// It points to the field.
  [[nodiscard]] ImplicitSurface as_surface(SampleField sample) const {
    return {[this, sample](std::span<const Vec3<float>> points) { return sample(*this, points); },
            cast<float>(bounds), 1 / whole.inverse_slope};
  }
  [[nodiscard]] bool is_see_through() const { return !parts.front().fillings.empty(); }

  std::vector<Part> parts;
  /// How large the coordinates are that its fractals and GLSL, or else its other shapes, have at the anchor,
  /// in the scene's units. Rounding is a share of that.
  double coordinate_size = 0;
};

/// From where rays may meet a field's proxy. They meet both sides only of a volume, whose faces need not be
/// exact.
enum class ProxySides { none, outside, both };

/// What a field's octree is built for.
struct TreeSettings {
  /// By the distance from the anchor. No eye that uses the tree has a coarser one.
  Footprint tolerance;
  bool prune;
  bool has_scattered_rays;
  ProxySides proxy_sides = ProxySides::none;
  bool deforms = false;  ///< Then it serves one of a shutter's instants, and gets few of the rays.
};

}  // namespace octaray::sdf
