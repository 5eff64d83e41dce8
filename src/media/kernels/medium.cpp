#include "media/kernels/medium.h"

namespace octaray {
namespace {

/// Black glass passes this much, which keeps its rate of absorption finite.
constexpr float least_passed = 1e-9F;

Medium colored(Float substance, Float ior, const Float3& color, Float depth) {
  const Mask absorbs = depth > 0.0F;
  const auto rate_for = [&](Float passed) {
    return select(absorbs, -log(max(passed, least_passed)) / depth, 0.0F);
  };
  // With no depth the colour tints the faces, half on the way in and half on the way out.
  return {substance, ior, any(absorbs) ? each(color, rate_for) : splat<Float>(0.0F),
          select(absorbs, splat<Float>(1.0F), each(color, sqrt_or_zero))};
}

}  // namespace

Medium Medium::of(const MaterialValues<Float>& material) {
  return colored(material.substance, material.ior, material.transmission_color, material.transmission_depth);
}

Medium Medium::of(const MaterialTable& table, const Occupant& occupant) {
  Medium medium = air();
  for_each_distinct(
      occupant.surface, ~equal(occupant.surface, no_surface), [&](std::uint32_t surface, Mask same) {
        const MaterialData& data = *table[surface].data;
        const Float3 color = min(occupant.tint, splat(1.0F)) * data.mean_transmission_color;
        copy_lanes(
            same,
            colored(data.constants.substance, data.constants.ior, color, data.constants.transmission_depth),
            medium);
      });
  return medium;
}

}  // namespace octaray
