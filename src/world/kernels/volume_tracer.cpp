#include "world/kernels/volume_tracer.h"

#include <algorithm>

#include "media/kernels/free_flight.h"

namespace octaray {
namespace {

/// A ray takes no more of the volumes into account than lie before so many faces.
constexpr int most_volume_faces = 1024;
/// The next face is looked for from so many welds beyond the last, or from so many times as far as before.
constexpr float gap_welds = 2;
constexpr float gap_growth = 4;
/// A shadow ray that has less light left than this ends at random.
constexpr float faintest_shadow_ray = 0.01F;

Layers layers_met_by(RayKind kind) {
  if (kind == RayKind::from_shadow_catcher) return layers::volumes & ~layers::plate;
  return kind == RayKind::camera ? layers::volumes & ~layers::hidden_from_camera : layers::volumes;
}

}  // namespace

VolumeTracer::VolumeTracer(const World& world, WorldTracer& tracer, const std::atomic<bool>& cancel)
    : world_(world), tracer_(tracer), cancel_(cancel) {
  for (const Surface& surface : world.surfaces) {
    // The parts of a field have bounds of their own, so the longest is that of them all in a row.
    if (surface.fill == Fill::volume && !surface.outline.bounds.empty())
      longest_inside_ += 2 * static_cast<float>(length(surface.outline.bounds.size()));
  }
}

void VolumeTracer::begin(std::span<const RayPacket> rays, const Request& request, float thinning) {
  // A plate has its own haze.
  const bool has_fog = world_.fog && request.kind != RayKind::from_shadow_catcher;
  progress_.clear();
  for (const RayPacket& ray : rays)
    progress_.push_back(
        {{FaceList::empty(), 0.0F}, 0.0F, 0.0F, has_fog ? thinning : 0.0F, ray.far > 0.0F, ray.far > 0.0F});
  if (!has_fog || !world_.materials.has().glass) return;
  places_.clear();
  for (const RayPacket& ray : rays)
    places_.push_back(select(ray.far > 0.0F, ray.origin, splat<Float>(nowhere)));
  for (std::size_t i = 0; const Occupant& glass : tracer_.occupants_at(places_, rays))
    progress_[i++].fog_share = select(equal(glass.surface, no_surface), thinning, 0.0F);
}

void VolumeTracer::search(std::span<const RayPacket> rays, std::span<const Flight> flights,
                          const Request& request, bool is_first) {
  if (is_first && request.retraces) {
    for (std::size_t i = 0; i < rays.size(); ++i) progress_[i].search = camera_searches_[i];
    return;
  }
  if (std::ranges::none_of(progress_, [](const Progress& own) { return any(own.must_search); })) return;
  search_rays_.clear();
  for (std::size_t i = 0; i < rays.size(); ++i) {
    const Progress& own = progress_[i];
    const Float start = own.crossed + own.gap;
    Float far = max(rays[i].far - start, tiny);
    if (const Mask has_hint = flights[i].likely_density > 0.0F; is_first && any(has_hint)) {
      const Float likely = -room_for_rounding * log(flights[i].least_passed) / flights[i].likely_density;
      far = select(has_hint, min(far, max(likely, tiny)), far);
    }
    search_rays_.push_back(
        {rays[i].at(start), rays[i].direction, select(own.must_search, far, 0.0F), rays[i].time});
  }
  faces_.assign(rays.size(), FaceList::empty());
  if (world_.materials.has().volumes)
    tracer_.find_volume_faces(search_rays_, faces_, request.bounce, layers_met_by(request.kind));
  for (std::size_t i = 0; i < rays.size(); ++i) {
    Progress& own = progress_[i];
    if (none(own.must_search)) continue;
    const Float start = own.crossed + own.gap;
    const Float way = search_rays_[i].far;
    Search found{faces_[i], select(way < rays[i].far - start, start + way, rays[i].far)};
    for (Float& distance : found.faces.distances) distance = distance + start;
    copy_lanes(own.must_search, found, own.search);
  }
  if (!is_first || request.kind != RayKind::camera) return;
  camera_searches_.clear();
  for (const Progress& own : progress_) camera_searches_.push_back(own.search);
}

void VolumeTracer::find_solids(std::span<const RayPacket> rays, Layers meets) {
  solids_.clear();
  if (!world_.materials.has().volumes) return;
  places_.assign(rays.size(), splat<Float>(nowhere));
  for (std::size_t i = 0; i < rays.size(); ++i) {
    const Progress& own = progress_[i];
    if (none(own.is_going)) continue;
    const Float length = own.next_face() - own.crossed;
    places_[i] = select(own.is_going & (length <= longest_inside_),
                        rays[i].at(own.crossed + min(0.5F * length, world_.limits.scene_scale)), places_[i]);
  }
  tracer_.list_solids_at(places_, rays, meets, solids_);
  const auto order = [](const Containment& solid) { return std::pair(solid.packet, solid.surface); };
  if (!std::ranges::is_sorted(solids_, {}, order)) std::ranges::stable_sort(solids_, {}, order);
  // The lanes of one solid may come one by one.
  auto kept = solids_.begin();
  for (auto next = kept; next != solids_.end(); ++next) {
    const auto is_same_as = [&](const Containment& last) {
      return last.packet == next->packet && last.surface == next->surface &&
             none(last.chosen & next->chosen) && last.tint == next->tint &&
             last.to_texture == next->to_texture;
    };
    if (kept != solids_.begin() && is_same_as(kept[-1])) {
      kept[-1].chosen = kept[-1].chosen | next->chosen;
    } else {
      *kept++ = *next;
    }
  }
  solids_.erase(kept, solids_.end());
}

bool VolumeTracer::cross_pieces(std::span<RayPacket> rays, std::span<Flight> flights,
                                const TrackingSettings& settings, Wanted wanted) {
  const Footprint weld = world_.limits.weld();
  bool goes_on = false;
  auto first_solid = solids_.begin();
  for (std::size_t i = 0; i < rays.size(); ++i) {
    const auto end_solid =
        std::find_if(first_solid, solids_.end(), [i](const Containment& solid) { return solid.packet > i; });
    const std::span<const Containment> solids(std::exchange(first_solid, end_solid), end_solid);
    auto& [found, crossed, gap, fog_share, is_going, must_search] = progress_[i];
    if (none(is_going)) continue;
    RayPacket& ray = rays[i];
    Flight& flight = flights[i];
    const FogAlong fog =
        world_.fog ? FogAlong(*world_.fog, world_.view.position.y, ray, fog_share) : FogAlong();
    const VolumeSegment segment(settings, i, ray, solids, fog);
    const Float begin = crossed;
    const Float end = min(progress_[i].next_face(), ray.far);
    const Mask is_last = end >= ray.far;
    crossed = segment.cross(begin, end, is_going, flight);
    const Mask collides = is_going & flight.collides;
    const Mask has_ended = is_going & (collides | is_last);
    ray.far = select(collides, max(crossed, tiny), ray.far);
    const Mask is_described = wanted == Wanted::ends ? has_ended & ~collides : collides;
    if (wanted != Wanted::transmittance && any(is_described)) {
      copy_lanes(is_described, segment.point_at(crossed, is_described, flight.random), flight.point);
      flight.likely_density = select(is_described, segment.even_density(), flight.likely_density);
    }
    is_going = is_going & ~has_ended;
    must_search = is_going & (end >= found.end);
    found.faces.drop_first(is_going);
    // A marched ray stops short of a face, and at a graze may stop at the same one again.
    gap = select(end - begin < 2.0F * gap, gap_growth * gap,
                 gap_welds * weld.at(sum(abs(ray.at(end)))) + rounding_error * end);
    goes_on = goes_on || any(is_going);
  }
  return goes_on;
}

void VolumeTracer::track(std::span<RayPacket> rays, std::span<Flight> flights, const Request& request) {
  const TrackingSettings settings{world_.materials,
                                  cancel_,
                                  static_cast<float>(world_.view.position.y),
                                  world_.limits.scene_scale,
                                  thinning_at(request.bounce, first_thinned_step),
                                  request.glow,
                                  request.dims_glow};
  begin(rays, request, settings.thinning);
  for (int face = 0; face < most_volume_faces; ++face) {
    search(rays, flights, request, face == 0);
    find_solids(rays, layers_met_by(request.kind));
    if (!cross_pieces(rays, flights, settings, request.wanted)) return;
  }
}

void VolumeTracer::attenuate(std::span<RayPacket> rays, std::span<Float3> passed, RayKind kind, int bounce) {
  shadow_flights_.clear();
  for (const RayPacket& ray : rays) {
    RandomStream random{hash_of(ray)};
    const Float least_passed = faintest_shadow_ray * (1.0F - random.next());
    shadow_flights_.push_back({least_passed, random});
  }
  track(rays, shadow_flights_, {kind, bounce, Wanted::transmittance});
  for (std::size_t i = 0; const Flight& flight : shadow_flights_) {
    passed[i] = passed[i] * select(flight.collides, 0.0F, max(flight.passed, faintest_shadow_ray));
    ++i;
  }
}

}  // namespace octaray
