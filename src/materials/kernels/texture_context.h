#pragma once

#include "geometry/kernels/surface_point.h"
#include "geometry/surface.h"

namespace octaray {

/// All that a pattern can go by, in its own space.
struct TextureContext {
  /// A short way along the surface.
  struct Step {
    Float3 position;
    Vec2<Float> uv;
  };

  /// In the space of the part that wears the pattern.
  static TextureContext on(const Surface& surface, const SurfacePoint& point, Mask chosen);
  /// The same for one of the point's neighbours.
  static TextureContext beside(const Surface& surface, const SurfacePoint& point, Mask chosen,
                               std::size_t neighbour);
  /// The same for a point in a solid, in the space of a `TexturePoint`.
  static TextureContext within(const Surface& surface, const Float3& position, Float altitude, Mask chosen);

  [[nodiscard]] TextureContext mapped(const Affine<float>& map) const;

  const Surface* surface;
  Mapping mapping;
  Mask chosen;  ///< The other lanes may hold anything.
  Float3 position;
  Float3 normal;  ///< Of any length.
  Float depth;    ///< These four are as in `TexturePoint`.
  Float width;
  Vec2<Float> uv;
  Vec2<Float> uv_width;
  Float orbit;
  Float altitude;
  Float upward;  ///< The Y of the normal in the scene.
  Float curvature;
  /// To the two neighbours. Only a normal map and its like read them.
  std::array<Step, 2> steps;
};

struct Texel {
  Float3 color;
  Float alpha;
};

}  // namespace octaray
