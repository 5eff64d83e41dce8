#pragma once

#include <cstdint>
#include <memory>

#include "geometry/march_limits.h"
#include "math/bounds.h"

namespace octaray {

class GeometryTracer;

/// What the rest of the renderer adapts to, without knowing kinds of geometry.
struct GeometryTraits {
  bool follows_cones = false;   ///< Whether blocks of rays that travel together are faster for it.
  bool wants_sorting = false;   ///< Whether that gains enough to sort shadow rays by where they start.
  bool regroups_rays = false;   ///< Whether its rays are costly, and fill packets only when they are many.
  bool mixes_surfaces = false;  ///< Whether it sets a point's `SurfaceMix`.
  bool is_marched = false;      ///< Whether `min_distance` and `max_distance` apply to it.
  bool has_sheets = false;      ///< Whether it has flat objects, which may lie on the faces of others.

  void include(const GeometryTraits& other) {
    follows_cones |= other.follows_cones;
    wants_sorting |= other.wants_sorting;
    regroups_rays |= other.regroups_rays;
    mixes_surfaces |= other.mixes_surfaces;
    is_marched |= other.is_marched;
    has_sheets |= other.has_sheets;
  }
};

/// Rays come relative to the eye, which keeps floats precise wherever in the scene that is.
struct Eye {
  Vec3<float> position;  ///< In the space of the geometry that it looks at.
  const MarchLimits& limits;
  bool sees_fields = false;  ///< Whether anything in the same space is marched.
};

/// Something that rays can hit. It is built about an anchor, knows no camera and never changes, so frames and
/// threads share it.
class Geometry {
 public:
  virtual ~Geometry() = default;
  [[nodiscard]] virtual std::unique_ptr<GeometryTracer> new_tracer(const Eye& eye) const = 0;

  Bounds<float> bounds{};  ///< About the anchor. It may be endless.
  GeometryTraits traits{};
  /// How many instance numbers its hits use.
  std::uint32_t instances = 1;
};

}  // namespace octaray
