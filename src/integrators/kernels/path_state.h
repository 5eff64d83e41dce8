#pragma once

#include "integrators/kernels/caustics.h"
#include "integrators/kernels/wave.h"

/// What a path carries from one surface to the next.
namespace octaray {

/// The pairs of dimensions that each step draws.
enum class Draw : std::uint32_t { direction, light_position, light_and_lobe, survival_and_surface, count };

inline Vec2<Float> draw(const Sampler& sampler, int step, Draw what) {
  return sampler.pair(dimension::first_free +
                      static_cast<std::uint32_t>(step) * static_cast<std::uint32_t>(Draw::count) +
                      static_cast<std::uint32_t>(what));
}

/// From this scattering on, a path may end at random once it carries less than this share of what it did
/// after its first. Each bounce then adds noise in proportion to its cost.
inline constexpr int first_roulette_bounce = 1;
inline constexpr float least_spared_share = 0.3F;

/// A lower limit is a wish for few scatterings of any kind. From this one on, glass and volumes use up none.
inline bool spares_media(const Integrator& settings) {
  return settings.max_bounces >= Integrator::usual_bounces;
}

/// A point that a path scatters at.
struct Scatterer {
  const RayPacket& ray;
  const SurfacePoint& point;
  ShadingFrame frame;
  Float3 before;
  const Boundary* boundary;  ///< If the scene has media.

  [[nodiscard]] Float3 start_if(Mask crosses) const {
    return boundary != nullptr ? select(crosses, point_beyond(ray, point), before) : before;
  }
};

template <class Bsdf>
struct Vertex : Scatterer {
  Bsdf bsdf;
};

struct Path {
  Sampler sampler;
  Word sample;  ///< Its number in the wave.
  Lobes lobes;
  Float3 throughput;
  Float pdf;          ///< With which the last scattering chose the ray.
  Receiver receiver;  ///< What that scattering was to the choice of a light.
  /// Roulette goes by this: its largest channel after the first scattering, had it stood for the whole
  /// sample. Until then, it is the share that it stands for.
  Float first_throughput;
  Float sight = sight::direct;  ///< Kept only if the world has plates.

  [[nodiscard]] Delivery carrying(const Float3& light, Float group) const {
    return {sample, lobes, group, throughput * light};
  }

  /// Russian roulette.
  Mask survives(Float u, Mask may_end) {
    const Float probability =
        select(may_end, min(largest(throughput) / (least_spared_share * first_throughput), 1.0F), 1.0F);
    throughput = throughput / probability;
    return u < probability;
  }
};

/// In a scene with anything that light gets into.
struct MediumPath : Path {
  Medium medium;
  Float bounces;
  Float likely_density;  ///< As in `Flight`.
  Leg leg;
  FacetDraws facets;  ///< The leg's, less those that are used up.

  /// The leg that a ray from here would start, but for its direction.
  [[nodiscard]] Leg leg_from(const Scatterer& at, int step, Mask crosses) const;
  /// The same from a point in a volume.
  [[nodiscard]] Leg leg_from(const Float3& place, int step) const;
  /// Follows a scattering that has set `lobes` and `pdf`. `earlier` are the lobes before it.
  void leave(const Scatterer& at, int step, Mask crosses, Lobes earlier, RayPacket& next);
};

}  // namespace octaray
