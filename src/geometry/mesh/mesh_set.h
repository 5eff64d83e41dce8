#pragma once

#include "geometry/geometry.h"
#include "geometry/mesh/closure.h"

namespace octaray::mesh {

/// The meshes of one layer about an anchor, ready to trace.
struct MeshSet {
  /// One `Triangles` in one place. Each has an instance number.
  struct Part {
    std::shared_ptr<const Triangles> triangles;
    std::uint32_t surface;
    std::uint32_t placement;
    /// Which way its faces are wound: 1 or -1, or 0 if only its normals can tell.
    float outwards;
    bool is_opaque;
  };
  /// One for each instance of `faces`.
  struct Placement {
    std::uint32_t first_part;
    Affine<float> from_mesh;
    Affine<float> to_mesh;
    Affine<float> to_object;
  };
  /// One for each instance of `insides`.
  struct Solid {
    Closure closure;
    std::uint32_t surface;  ///< Whose material fills it.
    float size;
    Affine<float> to_object;
  };

  [[nodiscard]] Bounds<float> bounds() const { return faces->bounds(); }
  [[nodiscard]] GeometryTraits traits() const { return {.mixes_surfaces = has_colors}; }

  std::vector<Part> parts;
  std::vector<Placement> placements;
  std::vector<Solid> solids;
  std::shared_ptr<const TriangleTree> faces;
  std::shared_ptr<const TriangleTree> insides;  ///< Null if rays can get into none.
  bool has_colors = false;
};

}  // namespace octaray::mesh
