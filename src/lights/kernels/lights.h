#pragma once

#include "geometry/kernels/surface_point.h"
#include "lights/light_table.h"
#include "sampling/kernels/warps.h"

/// Choosing lights, and directions towards them.
namespace octaray {

struct LightSample {
  Float3 direction;
  Float distance;  ///< A shadow ray goes this far. For a bounded emitter it is that of its middle.
  /// Radiance over `pdf`. For a bounded emitter it lacks the radiance, which is that of what the ray hits.
  Float3 weight;
  Float pdf;  ///< By solid angle; `vast` for a light that only sampling can find.
};

/// Whether a ray towards it must find what it hits, where others only must not be blocked.
inline Mask needs_probe(const LightData<Float>& light) {
  return equal(light.kind, code_of(LightKind::bounded_emitter));
}

/// The lanes may hold different lights.
LightSample sample_light(const LightTable& table, const LightData<Float>& light, const Float3& from,
                         const Vec2<Float>& u);

/// The pdf with which `sample_light` would give a ray that has hit an emitting surface at `distance`.
Float emitter_pdf(const LightData<Float>& light, const Float3& from, const Float3& direction, Float distance);

/// What a ray that leaves the scene receives from one of `sky_lights`.
struct SkyLight {
  Float3 radiance;
  Float pdf;
};
SkyLight meet_sky_light(const LightTable& table, const LightData<float>& light, const Float3& direction);

Float3 environment_radiance(const Environment& sky, const Float3& direction);

/// Calls `visit(radiance, light group)` for the background and for each environment. Suns are not drawn.
void for_each_backdrop(const LightTable& table, const Float3& direction, auto visit) {
  if (largest(table.background) > 0) visit(cast<Float>(table.background), 0.0F);
  for (const LightTable::Sky& sky : table.environments)
    visit(environment_radiance(*sky.map, direction), sky.light_group);
}

/// The number of the emitter that each chosen point is on.
inline Word emitter_at(const LightTable& table, const SurfacePoint& point, Mask chosen) {
  const Word surface = select(chosen, point.surface, Word(0U));
  const Float first = gather(table.first_emitters.data(), surface);
  const Float last = gather(table.first_emitters.data(), surface + 1U) - 1.0F;
  return to_word(clamp(first + to_float(point.mix.copy), first, last));
}

/// The number of the light that each chosen point is on, or `no_light`.
inline Word light_at(const LightTable& table, const SurfacePoint& point, Mask chosen) {
  return select(chosen, gather(table.light_of_emitter.data(), emitter_at(table, point, chosen)),
                Word(LightTable::no_light));
}

/// Veach's power heuristic.
inline Float power_heuristic(Float pdf, Float other_pdf) { return 1.0F / (1.0F + square(other_pdf / pdf)); }

/// Gathers the lights with these numbers into the chosen lanes.
void load_lights(const LightTable& table, Word numbers, Mask chosen, LightData<Float>& light);

/// Picks one light for each point, by about how much light it would bring there. Returns its pmf.
Float sample_light_source(const LightTable& table, const Float3& point, Float u, Mask chosen,
                          LightData<Float>& light);

/// The probability that `sample_light_source` picks a light of this cluster and this pmf within it.
Float light_pmf(const LightTable& table, const Float3& point, Float cluster, Float pmf_in_cluster);

}  // namespace octaray
