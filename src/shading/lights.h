#pragma once

#include "shading/light_table.h"
#include "shading/warps.h"

/// Choosing lights, and directions towards them.
namespace octaray {

struct LightSample {
  Float3 direction;
  Float distance;  ///< A shadow ray goes this far.
  /// Radiance over `density`. For a glow it lacks the radiance, which is that of what the ray hits.
  Float3 weight;
  Float density;  ///< By solid angle; `vast` for a light that only sampling can find.
};

/// The lanes may hold different lights.
LightSample sample_light(const LightTable& table, const LightData<Float>& light, const Float3& from,
                         const Vec2<Float>& u);

/// The density with which `sample_light` would give a ray that has hit a glowing surface at `distance`.
Float emitter_density(const LightData<Float>& light, const Float3& from, const Float3& direction,
                      Float distance);

/// What a ray that leaves the scene receives from one of `sky_lights`.
struct SkyLight {
  Float3 radiance;
  Float density;
};
SkyLight meet_sky_light(const LightTable& table, const LightData<float>& light, const Float3& direction);

Float3 environment_radiance(const Environment& sky, const Float3& direction);

/// Calls `visit(radiance, light group)` for the background and for each environment. Suns are not drawn.
void for_each_backdrop(const LightTable& table, const Float3& direction, auto visit) {
  if (largest(table.background) > 0) visit(cast<Float>(table.background), 0.0F);
  for (const Environment& sky : table.environments)
    visit(environment_radiance(sky, direction), sky.light_group);
}

/// Gathers the lights with these numbers into the chosen lanes.
void load_lights(const LightTable& table, Word numbers, Mask chosen, LightData<Float>& light);

/// Picks one light for each point, by about how much light it would bring there. Returns the chance of it.
Float choose_light(const LightTable& table, const Float3& point, Float u, Mask chosen,
                   LightData<Float>& light);

/// The chance that `choose_light` picks a light of this cluster and this chance within it.
Float chance_of_light(const LightTable& table, const Float3& point, Float cluster, Float chance_in_cluster);

}  // namespace octaray
