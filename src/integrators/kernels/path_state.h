#pragma once

#include "integrators/kernels/caustics.h"

/// What a path carries from one surface to the next.
namespace octaray {

/// A point that a path scatters at.
struct Scatterer {
  const RayPacket& ray;
  const SurfacePoint& point;
  ShadingFrame frame;
  Float3 before;
  const Boundary* boundary;  ///< If the scene has glass.

  [[nodiscard]] Float3 start_if(Mask crosses) const {
    return boundary != nullptr ? select(crosses, point_beyond(ray, point), before) : before;
  }
};

struct Path {
  Sampler sampler;
  Word sample;  ///< Its number in the wave.
  Lobes lobes;
  Float3 throughput;
  Float pdf;               ///< With which the last scattering chose the ray.
  Receiver receiver;       ///< What that scattering was to the choice of a light.
  Float first_throughput;  ///< Its largest channel after the first scattering, which roulette goes by.

  [[nodiscard]] Delivery carrying(const Float3& light, Float group) const {
    return {sample, lobes, group, throughput * light};
  }
};

/// In a scene with anything see-through.
struct GlassPath : Path {
  Medium medium;
  Float bounces;
  Leg leg;
  FacetDraws facets;  ///< The leg's, less those that are used up.

  /// The leg that a ray from here would start, but for its direction.
  [[nodiscard]] Leg leg_from(const Scatterer& at, int step, Mask crosses) const;
  /// Follows a scattering that has set `lobes` and `pdf`. `earlier` are the lobes before it.
  void leave(const Scatterer& at, int step, Mask crosses, Lobes earlier, RayPacket& next);
};

}  // namespace octaray
