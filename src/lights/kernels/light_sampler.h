#pragma once

#include "geometry/kernels/ray.h"
#include "lights/light_table.h"

/// Choosing one light among many.
namespace octaray {

/// What the choice knows of the surface that wants light. A path has to carry it, so it is packed.
struct Receiver {
  Word normal;   ///< Zero if light from any side will do.
  Word towards;  ///< The viewer.
  Word gloss;    ///< Its share and its alpha.

  static Receiver of(const Float3& normal, const Float3& towards, Float glossy_share, Float alpha);
  static Receiver matte(const Float3& normal) { return of(normal, normal, 0.0F, 1.0F); }
  [[nodiscard]] Float3 unpacked_normal() const;
};

/// Takes the lights in the chosen lanes from where they are stored to where they are at these times.
void move_lights(const LightTable& table, Float time, Mask chosen, LightData<Float>& light);

/// Gathers the lights with these numbers into the chosen lanes. The others get any.
void load_lights(const LightTable& table, Word numbers, Float time, Mask chosen, LightData<Float>& light);

/// Picks one light for each point, by about how much of its light would be scattered there. Returns its pmf,
/// which is 0 if it has found none that can be seen.
Float sample_light_source(const LightTable& table, const Float3& point, Float time, const Receiver& receiver,
                          Float u, Mask chosen, LightData<Float>& light);

/// The probability that `sample_light_source` picks the light with this cluster and trail.
Float light_pmf(const LightTable& table, const Float3& point, const Receiver& receiver, Float cluster,
                Float trail, Mask chosen);

/// The same two for the air all along a ray. They pick only lights that have a place.
Float sample_light_source(const LightTable& table, const RayPacket& ray, Float u, Mask chosen,
                          LightData<Float>& light);
Float light_pmf(const LightTable& table, const RayPacket& ray, Float cluster, Float trail, Mask chosen);

}  // namespace octaray
