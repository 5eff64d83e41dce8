#pragma once

#include "geometry/kernels/surface_point.h"
#include "lights/kernels/light_sampler.h"
#include "sampling/kernels/warps.h"

/// Directions towards lights.
namespace octaray {

/// Veach's power heuristic.
inline Float power_heuristic(Float pdf, Float other_pdf) { return 1.0F / (1.0F + square(other_pdf / pdf)); }

struct LightSample {
  Float3 direction;
  Float distance;  ///< A shadow ray goes this far. For a piece it is that of its box.
  /// Radiance over `pdf`. For a piece it lacks the radiance, which is that of what the ray hits.
  Float3 weight;
  Float pdf;  ///< By solid angle; `vast` for a light that only sampling can find.

  /// Its weight, for a light that was chosen with `pmf` and that scattered rays find too.
  [[nodiscard]] Float3 combined_with(Float scattering_pdf, Float pmf) const {
    return weight * (select(pdf < vast, power_heuristic(pdf * pmf, scattering_pdf), 1.0F) / pmf);
  }
};

/// Whether a ray towards it must find what it hits, where others only must not be blocked.
inline Mask needs_probe(const LightData<Float>& light) {
  return equal(light.kind, code_of(LightKind::piece));
}

/// Whether light samples are all that finds the light, or are combined with scattered rays.
enum class Strategy { alone, combined };

/// The lanes may hold different lights.
LightSample sample_light(const LightTable& table, const LightData<Float>& light, const Float3& from,
                         const Vec2<Float>& u, Strategy strategy);

/// The pdf with which `sample_light` would give a ray that has hit an emitting surface at `distance`.
Float emitter_pdf(const LightData<Float>& light, const Float3& from, const Float3& direction, Float distance);

/// Where such a ray has entered the shape that the emitter is sampled by, or 0 if it starts within that.
Float emitter_entry(const LightTable& table, const LightData<Float>& light, const RayPacket& ray);
/// Of that shape, at a point on it. It faces outwards, or if the shape is flat, to the side of `from`.
Float3 emitter_normal(const LightData<Float>& light, const Float3& point, const Float3& from);

/// What a ray that leaves the scene receives from one of `sky_lights`.
struct SkyLight {
  Float3 radiance;
  Float pdf;  ///< Of the combined strategy.
};
SkyLight meet_sky_light(const LightTable& table, const LightData<float>& light, const Float3& direction);

/// Where a ray passes through an area light, and what it receives there.
struct AreaCrossing {
  Float t;
  Float3 radiance;
};
AreaCrossing meet_area_light(const LightData<float>& area, const RayPacket& ray);

Float3 backdrop_radiance(const LightTable& table, const LightTable::Sky& sky, const Float3& direction);

/// Calls `visit(radiance, light group)` for the background and for each environment. Only a `sky` shows its
/// sun.
void for_each_backdrop(const LightTable& table, const Float3& direction, auto visit) {
  if (largest(table.background) > 0) visit(cast<Float>(table.background), 0.0F);
  for (const LightTable::Sky& sky : table.environments)
    visit(backdrop_radiance(table, sky, direction), sky.light_group);
}

/// The number of the light that each chosen point is on, or `no_light`.
Word light_at(const LightTable& table, const RayPacket& rays, const SurfacePoint& point, Mask chosen);

}  // namespace octaray
