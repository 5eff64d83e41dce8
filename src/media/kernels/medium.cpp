#include "media/kernels/medium.h"

namespace octaray {
namespace {

/// Black glass passes this much, which keeps its rate of absorption finite.
constexpr float least_passed = 1e-9F;

/// In micrometres: the ends of the hues, and Fraunhofer's lines that the Abbe number is stated for.
constexpr float reddest = 0.66F;
constexpr float bluest = 0.42F;
constexpr float line_c = 0.6563F;
constexpr float line_d = 0.5876F;
constexpr float line_f = 0.4861F;

template <class T>
Medium medium_of(const MaterialValues<T>& material, const Float3& color) {
  Medium medium = Medium::air();
  medium.substance = material.substance;
  medium.ior = weighted_ior(material.ior, material.specular_weight);
  medium.dispersion = material.dispersion_scale / material.abbe_number;
  const Float depth = material.transmission_depth;
  const Mask absorbs = depth > 0.0F;
  medium.face_tint = select(absorbs, splat<Float>(1.0F), color);
  if (none(absorbs)) return medium;
  const Float per_length = select(absorbs, 1.0F / depth, 0.0F);
  medium.extinction = each(color, [&](Float passed) { return -log(max(passed, least_passed)) * per_length; });
  medium.scattering = material.transmission_scatter * per_length;
  medium.anisotropy = material.transmission_anisotropy;
  // No colour may scatter more than it loses.
  medium.extinction = medium.extinction + splat(max(largest(medium.scattering - medium.extinction), 0.0F));
  return medium;
}

}  // namespace

Medium Medium::of(const MaterialValues<Float>& material) {
  return medium_of(material, material.transmission_color);
}

Medium Medium::of(const MaterialTable& table, const Occupant& occupant) {
  Medium medium = air();
  for_each_distinct(
      occupant.surface, ~equal(occupant.surface, no_surface), [&](std::uint32_t surface, Mask same) {
        const MaterialValues<float>& typical = table[surface].data->typical;
        copy_lanes(same, medium_of(typical, min(occupant.tint, splat(1.0F)) * typical.transmission_color),
                   medium);
      });
  return medium;
}

void Medium::disperse(Float to_hue) {
  hue = to_hue;
  // Cauchy's formula.
  const Float spread = (1.0F / square(mix(reddest, bluest, abs(hue))) - 1 / square(line_d)) *
                       (1 / (1 / square(line_f) - 1 / square(line_c)));
  ior = ior + (ior - 1.0F) * dispersion * spread;
}

Float3 Medium::color_of_hue() const {
  const Float red = clamp(4.5F - 9.0F * abs(hue), 0.0F, 3.0F);
  const Float blue = clamp(9.0F * abs(hue) - 4.5F, 0.0F, 3.0F);
  return {red, 3.0F - red - blue, blue};
}

}  // namespace octaray
