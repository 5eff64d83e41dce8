#include "integrators/kernels/path_state.h"

namespace octaray {
namespace {

/// Each step has this many pairs for `FacetDraws`, after all the others.
constexpr std::uint32_t facet_draws = 64;

}  // namespace

Leg MediumPath::leg_from(const Float3& place, int step) const {
  Leg fresh{};
  fresh.origin = place;
  fresh.receiver = receiver;
  fresh.medium = medium;
  fresh.facets = {sampler.skipped(dimension::facets + static_cast<std::uint32_t>(step) * facet_draws),
                  FacetDraws::usual_most_alpha};
  return fresh;
}

Leg MediumPath::leg_from(const Scatterer& at, int step, Mask crosses) const {
  const Boundary& boundary = *at.boundary;
  Leg fresh = leg_from(at.start_if(crosses), step);
  copy_lanes(crosses, boundary.beyond, fresh.medium);
  // Within a medium, light from below the horizon may well be bent to above it.
  const Mask has_horizon = boundary.is_see_through | equal(medium.substance, 0.0F);
  fresh.horizon = at.frame.z * select(has_horizon, select(crosses, -1.0F, 1.0F), 0.0F);
  // The next face of rough glass samples lights well enough itself.
  fresh.facets.most_alpha = select(boundary.is_see_through, 0.0F, fresh.facets.most_alpha);
  return fresh;
}

void MediumPath::leave(const Scatterer& at, int step, Mask crosses, Lobes earlier, RayPacket& next) {
  const Boundary& boundary = *at.boundary;
  // A tilted facet may send the ray to the wrong side of the surface.
  const Float3 side = facing_normal(at.ray, at.point) * select(crosses, -1.0F, 1.0F);
  next.direction = select(boundary.is_see_through & (dot(next.direction, side) < 0.0F),
                          reflect(next.direction, side), next.direction);

  const Mask is_mirrored = pdf >= vast;
  leg.glass_faces = leg.glass_faces + select(boundary.is_see_through, 1.0F, 0.0F);
  const Float3 onwards = at.frame.z * select(crosses, -1.0F, 1.0F);
  const Float along_slab = select(boundary.is_see_through, dot(onwards, leg.slab_normal), 0.0F);
  leg.reflections =
      leg.reflections + select(crosses, 0.0F, select(along_slab > parallel_cosine, -1.0F, 1.0F));
  const Mask enters = crosses & ~boundary.is_absent & (boundary.beyond.substance > 0.0F);
  const Mask stays = boundary.is_absent | (~crosses & (abs(along_slab) > parallel_cosine));
  leg.slab_normal = select(stays, leg.slab_normal, onwards * select(enters, 1.0F, 0.0F));
  // Light that meets only glass on its way to a surface is still direct.
  copy_lanes(boundary.is_absent | (is_mirrored & boundary.is_see_through & leg.is_caustic()), earlier, lobes);
  if (any(~is_mirrored)) {
    Leg fresh = leg_from(at, step, crosses);
    fresh.direction = next.direction;
    fresh.pdf = pdf;
    copy_lanes(~is_mirrored, fresh, leg);
    copy_lanes(~is_mirrored, fresh.facets, facets);
  }
  copy_lanes(crosses, boundary.beyond, medium);
}

}  // namespace octaray
