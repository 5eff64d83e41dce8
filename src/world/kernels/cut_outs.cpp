#include "materials/kernels/evaluate_material.h"
#include "world/kernels/world_tracer.h"

// How `WorldTracer` gets rays through surfaces whose opacity is below 1.
namespace octaray {
namespace {

/// A ray that has gone through so many takes the next for whole.
constexpr int most_cut_outs = 256;

}  // namespace

/// `stops_at(packet, opacity)` tells the rays that end at their next surface. For a miss the opacity is 0.
void WorldTracer::pierce(const Query& query, RayKind kind, int bounce, auto stops_at) {
  const std::size_t packets = query.rays.size();
  rest_rays_.assign(query.rays.begin(), query.rays.end());
  rest_starts_.assign(packets, 0.0F);
  const std::span<SurfacePoint> points = room_for(packets, rest_points_);
  const Layers meets = kind == RayKind::camera ? query.meets & ~layers::hidden_from_camera : query.meets;
  bool goes_on = true;
  for (int count = 0; std::exchange(goes_on, false); ++count) {
    rest_hits_.assign(packets, {no_instance, 0U});
    // Cones would put an end to the hits that the first turn has found.
    const bool keeps_kind = count == 0 || kind == RayKind::from_shadow_catcher;
    trace({.rays = rest_rays_, .hits = rest_hits_, .steps = query.steps, .meets = meets},
          keeps_kind ? kind : RayKind::scattered, bounce);
    describe(rest_rays_, rest_hits_, points);
    for (std::size_t i = 0; i < packets; ++i) {
      RayPacket& rest = rest_rays_[i];
      const Mask found = points[i].found();
      if (none(found)) {
        rest.far = 0.0F;
        continue;
      }
      const Float opacity = count < most_cut_outs ? evaluate_opacity(materials_, points[i]) : 1.0F;
      const Mask stops = found & stops_at(i, select(found, opacity, 0.0F));
      RayPacket& ray = query.rays[i];
      ray.far = select(stops, query.wants_hits() ? rest_starts_[i] + rest.far : 0.0F, ray.far);
      if (query.wants_hits()) copy_lanes(stops, rest_hits_[i], query.hits[i]);
      const Float start = rest_starts_[i] = rest_starts_[i] + distance_beyond(rest, points[i]);
      rest = {ray.at(start), ray.direction, select(found & ~stops, max(ray.far - start, 0.0F), 0.0F),
              ray.time};
      goes_on = goes_on || any(rest.far > 0.0F);
    }
  }
}

void WorldTracer::trace_past_cut_outs(const Query& query, RayKind kind, int bounce) {
  if (!materials_.has().cut_outs) return trace(query, kind, bounce);
  std::vector<Float> choices = std::exchange(cut_choices_, {});
  for (std::size_t i = choices.size(); i < query.rays.size(); ++i)
    choices.push_back(to_unit_interval(hash_of(query.rays[i])));
  pierce(query, kind, bounce, [&](std::size_t packet, Float opacity) {
    Float& choice = choices[packet];
    const Mask stops = choice < opacity;
    choice =
        select(stops | equal(opacity, 0.0F), choice, min((choice - opacity) / (1.0F - opacity), nearly_one));
    return stops;
  });
}

void WorldTracer::dim_by_cut_outs(const Query& query, RayKind kind, int bounce, std::span<Float3> passed) {
  pierce(query, kind, bounce, [&](std::size_t packet, Float opacity) {
    passed[packet] = passed[packet] * (1.0F - opacity);
    return opacity >= 1.0F;
  });
}

}  // namespace octaray
