#include "media/kernels/boundary.h"

namespace octaray {
namespace {

/// Indices that differ by less than this share bend no ray, however rough the face between them is.
constexpr float matched_indices = 1e-3F;
/// A facet's slope is at most this share of the ray's cosine, or it would turn the ray into the surface.
constexpr float steepest_facet = 0.4F;

}  // namespace

Boundary::Boundary(const MaterialTable& table, const RayPacket& ray, const SurfacePoint& point,
                   const Medium& here, const Occupant& occupant_beyond, MaterialValues<Float>& material)
    : is_see_through(point.found() & (material.substance > 0.0F)), beyond(here) {
  const Mask is_in_air = equal(here.substance, 0.0F);
  if (none(is_see_through | (point.found() & ~is_in_air))) return;

  const Mask is_entering = dot(point.normal, ray.direction) < 0.0F;
  const Medium own = Medium::of(material);
  copy_lanes(is_see_through, Medium::of(table, occupant_beyond), beyond);
  // Only the surface that was hit has its patterns worked out.
  copy_lanes(is_see_through & is_entering & equal(beyond.substance, own.substance), own, beyond);
  const Float3 leaving_tint = select(equal(here.substance, own.substance), own.face_tint, here.face_tint);

  if (table.has().dispersion) {
    Medium dispersed = beyond;
    dispersed.disperse(here.hue);
    copy_lanes(is_see_through, dispersed, beyond);
  }

  Mask is_open = material.is_thin > 0.0F;
  for_each_distinct(point.surface, is_see_through, [&](std::uint32_t surface, Mask same) {
    if (table[surface].surface->is_open) is_open = is_open | same;
  });
  const Mask changes = ~equal(beyond.substance, here.substance);
  // A solid that is not there just beyond its own face is too thin for floats.
  sides = {changes & ~is_entering, is_see_through & ~changes & (is_open | (is_in_air & is_entering))};
  is_absent = is_see_through & ~changes & ~sides.is_pane;

  const Float eta =
      select(changes | is_absent, beyond.ior, select(is_see_through, own.ior, material.ior)) / here.ior;
  material.ior = select(is_see_through, eta, max(eta, 1.0F));
  material.coat_ior = max(material.coat_ior / here.ior, 1.0F);
  material.film_ior = material.film_ior / here.ior;
  material.roughness = select(is_see_through & (abs(eta - 1.0F) < matched_indices), 0.0F, material.roughness);
  material.transmission_color =
      select(changes, leaving_tint * beyond.face_tint,
             select(is_open, material.transmission_color, own.face_tint * own.face_tint));
  if (const Mask splits = changes & (here.hue < 0.0F) & (here.dispersion + beyond.dispersion > 0.0F);
      any(splits)) {
    material.transmission_color =
        material.transmission_color * select(splits, here.color_of_hue(), splat(1.0F));
    beyond.hue = select(splits, -here.hue, beyond.hue);
  }

  if (none(is_absent)) return;
  MaterialValues<Float> nothing{};
  nothing.transmission = 1.0F;
  nothing.transmission_color = splat<Float>(1.0F);
  copy_lanes(is_absent, nothing, material);
}

Float3 FacetDraws::polish(const Boundary& boundary, const Float3& direction, const Float3& normal,
                          MaterialValues<Float>& material) {
  const Mask is_face = boundary.is_see_through & ~boundary.is_absent;
  const Ggx ggx = Ggx::from_roughness(material.roughness);
  const Mask tilts = is_face & ~ggx.is_mirror() & (ggx.alpha < most_alpha);
  const Sampler own = std::exchange(sampler, sampler.skipped(select(is_face, Word(1U), Word(0U))));
  if (none(tilts)) return normal;
  material.roughness = select(tilts, 0.0F, material.roughness);
  const auto [u, turns] = own.pair(0);
  const Float slope = min(ggx.alpha * sqrt(u / (1.0F - u)), -steepest_facet * dot(direction, normal));
  return select(tilts, normalize(ShadingFrame::around(normal).to_world(about_z(slope, turns, 1.0F))), normal);
}

}  // namespace octaray
