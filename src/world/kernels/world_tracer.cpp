#include "world/kernels/world_tracer.h"

#include "geometry/kernels/crossings.h"
#include "geometry/kernels/kinds.h"
#include "materials/kernels/albedo_tables.h"
#include "materials/kernels/evaluate_material.h"
#include "math/digest.h"
#include "world/kernels/buffer_pass.h"
#include "world/kernels/volume_tracer.h"

namespace octaray {
namespace {

/// Hardly any ray meets a surface at a lower cosine than this.
constexpr float least_likely_cosine = 1e-3F;

std::shared_ptr<const AlbedoTables> albedo_tables(const std::vector<int>& steps, BuildCache& cache) {
  return cache.get<AlbedoTables>(digest(steps), [&] { return std::make_shared<AlbedoTables>(steps); });
}

void look(const Geometry& geometry, const MarchLimits& limits, const MaterialTable& materials, Layers layers,
          std::span<Sightline> lines) {
  const FlushDenormals flush;
  std::vector<RayPacket> rays = packets_of(lines);
  std::vector<Hit> hits(rays.size(), {no_instance, 0U});
  std::vector<SurfacePoint> points(rays.size());
  MarchCounts counts;
  const auto tracer = geometry.new_tracer({{}, limits});
  tracer->intersect({.rays = rays, .hits = hits, .counts = &counts, .meets = layers});
  const Description description{rays, hits, points, geometry.traits.mixes_surfaces, materials.is_textured()};
  description.clear();
  tracer->describe(description);
  for (SurfacePoint& point : points) {
    point.texture.width = 0.0F;
    point.around.smooth_normal = point.texture.shading_normal;
  }
  MaterialValues<Float> material{};
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const SurfacePoint& point = points[i / lanes];
    const int at = static_cast<int>(i % lanes);
    if (at == 0 && materials.has().emission)
      evaluate_blended_material(materials, point.found(), point, material);
    lines[i].far = lane(rays[i / lanes].far, at);
    lines[i].surface = lane(point.surface, at);
    lines[i].emission = lane(select(point.found(), mean(material.emission), 0.0F), at);
  }
}

}  // namespace

constinit const WorldKernels world_kernels{geometry_kernels, albedo_tables, look, draw_buffer};

WorldTracer::WorldTracer(const World& world, const std::atomic<bool>& cancel, RayCounts& counts)
    : materials_(world.materials),
      layers_(world.layers),
      traits_(world.geometry->traits),
      precedences_(world.materials.precedences()),
      weld_(world.limits.weld()),
      forward_(cast<float>(world.view.forward)),
      setback_(static_cast<float>(world.view.setback)),
      is_textured_(world.materials.is_textured()),
      camera_near_(static_cast<float>(world.scene.march.min_distance)),
      geometry_(world.geometry->new_tracer({{}, world.limits})),
      sorter_(world.view),
      surroundings_(world, *geometry_),
      volumes_(world.has_volumes() ? std::make_unique<VolumeTracer>(world, *this, cancel) : nullptr),
      counts_(counts) {
  for (const Surface& surface : world.surfaces) present_ |= surface.layer() & layers_;
}

WorldTracer::~WorldTracer() = default;

void WorldTracer::intersect(std::span<RayPacket> rays, std::span<Hit> hits, RayKind kind, int bounce,
                            std::span<Float> steps, Layers meets) {
  if (kind == RayKind::camera && setback_ > 0) start_at_camera_if_blocked(rays);
  for (Hit& hit : hits) hit = {no_instance, 0U};
  Query query{.rays = rays, .hits = hits, .steps = steps, .meets = meets};
  if ((meets & layers::solid) == 0) return trace_past_cut_outs(query, kind, bounce);
  query.meets = meets & layers::solid;
  if (traits_.has_sheets && traits_.is_marched) {
    query.marched_far = room_for(rays.size(), marched_far_);
    std::ranges::fill(query.marched_far, unlimited);
  }
  trace(query, kind, bounce);
  if (const Layers rest = meets & present_ & (layers::translucent | layers::see_through))
    add_see_through_hits({.rays = rays, .hits = hits, .steps = steps, .meets = rest}, kind, bounce);
}

/// The eye is ahead of all that a few rays could see. Whatever else is behind it is found from the camera.
void WorldTracer::start_at_camera_if_blocked(std::span<RayPacket> rays) {
  const std::span<RayPacket> backwards = room_for(rays.size(), other_rays_);
  const auto way_back = [&](const RayPacket& ray) { return setback_ / dot(ray.direction, forward_); };
  for (std::size_t i = 0; const RayPacket& ray : rays)
    backwards[i++] = {ray.origin, -ray.direction, select(ray.far > 0.0F, way_back(ray), 0.0F), ray.time};
  trace({backwards, {}}, RayKind::camera, 0);
  for (std::size_t i = 0; RayPacket& ray : rays)
    ray.origin = ray.at(select(backwards[i++].far > 0.0F, 0.0F, -way_back(ray)));
}

/// Where a see-through face touches an opaque one, that is met instead, or the ray would go on from beyond
/// both.
void WorldTracer::add_see_through_hits(const Query& query, RayKind kind, int bounce) {
  const std::size_t packets = query.rays.size();
  other_rays_.assign(query.rays.begin(), query.rays.end());
  other_hits_.assign(query.hits.begin(), query.hits.end());
  trace_past_cut_outs(query, kind, bounce);

  const auto gap_of = [&](std::size_t i) { return other_rays_[i].far - query.rays[i].far; };
  const std::span<Hit> doubtful = room_for(packets, doubtful_hits_);
  bool any_doubtful = false;
  for (std::size_t i = 0; i < packets; ++i) {
    const RayPacket& rays = query.rays[i];
    const Mask is_close = other_hits_[i].found() & ~equal(other_hits_[i].instance, query.hits[i].instance) &
                          (gap_of(i) * least_likely_cosine < weld_.at(largest(abs(rays.at(rays.far)))));
    doubtful[i] = {select(is_close, query.hits[i].instance, Word(no_instance)), query.hits[i].primitive};
    any_doubtful = any_doubtful || any(is_close);
  }
  if (!any_doubtful) return;
  const std::span<SurfacePoint> points = room_for(packets, doubtful_points_);
  describe_contacts(query.rays, doubtful, points);
  for (std::size_t i = 0; i < packets; ++i) {
    const SurfacePoint& point = points[i];
    const Float depth = gap_of(i) * abs(dot(point.normal, query.rays[i].direction));
    const Mask touches = point.found() & (depth < 2.0F * point.height + point.clearance);
    query.rays[i].far = select(touches, other_rays_[i].far, query.rays[i].far);
    copy_lanes(touches, other_hits_[i], query.hits[i]);
  }
}

Mask WorldTracer::is_see_through(const Contact& contact) const {
  static_assert(sizeof(Precedence) == 2 * sizeof(float));
  const Word surface = select(contact.found(), contact.surface, Word(0U));
  return contact.found() & (gather(&precedences_.front().priority, surface << 1) > -infinity);
}

void WorldTracer::describe(std::span<const RayPacket> rays, std::span<const Hit> hits,
                           std::span<SurfacePoint> points) {
  const Description description{rays, hits, points, traits_.mixes_surfaces, is_textured_};
  describe(description);
  if (description.wants_texture()) surroundings_.complete(description);
}

void WorldTracer::describe_contacts(std::span<const RayPacket> rays, std::span<const Hit> hits,
                                    std::span<SurfacePoint> points) {
  describe({rays, hits, points});
}

void WorldTracer::describe(const Description& description) {
  description.clear();
  geometry_->describe(description);
  const std::span<const RayPacket> rays = description.rays;
  for (std::size_t i = 0; i < rays.size() && !precedences_.empty(); ++i) {
    SurfacePoint& point = description.points[i];
    if (none(point.found())) continue;
    const Float weld = weld_.at(largest(abs(rays[i].at(rays[i].far))));
    point.clearance = select(is_see_through(point), max(point.clearance, weld), point.clearance);
  }
}

std::span<const Float> WorldTracer::times_of(std::span<const RayPacket> rays) {
  const std::span<Float> times = room_for(rays.size(), times_);
  std::ranges::transform(rays, times.begin(), &RayPacket::time);
  return times;
}

std::span<const Occupant> WorldTracer::occupants_at(std::span<const Float3> points,
                                                    std::span<const RayPacket> rays) {
  occupants_.assign(points.size(), Occupant::air());
  geometry_->enclose({points, times_of(rays), occupants_, precedences_, 0, layers::see_through & layers_});
  return occupants_;
}

void WorldTracer::find_volume_faces(std::span<RayPacket> rays, std::span<FaceList> faces, int bounce,
                                    Layers meets) {
  const std::span<Hit> hits = room_for(rays.size(), hits_);
  std::ranges::fill(hits, Hit{no_instance, 0U});
  // Camera rays too are quicker through a proxy, and the faces of a volume are soft.
  trace({.rays = rays, .hits = hits, .meets = meets, .faces = faces}, RayKind::scattered, bounce);
}

void WorldTracer::list_solids_at(std::span<const Float3> points, std::span<const RayPacket> rays,
                                 Layers meets, std::vector<Containment>& solids) {
  geometry_->enclose({points, times_of(rays), {}, precedences_, 0, meets & layers_, &solids});
}

std::span<const Occupant> WorldTracer::occupants_beyond(std::span<const RayPacket> rays,
                                                        std::span<const SurfacePoint> points) {
  const std::span<Float3> places = room_for(rays.size(), places_);
  for (std::size_t i = 0; i < rays.size(); ++i)
    places[i] = select(is_see_through(points[i]), point_beyond(rays[i], points[i]), splat<Float>(nowhere));
  return occupants_at(places, rays);
}

void WorldTracer::find_points(std::span<RayPacket> rays, std::span<SurfacePoint> points, RayKind kind,
                              int bounce, std::span<Float> steps, Layers meets) {
  const std::span<Hit> hits = room_for(rays.size(), hits_);
  intersect(rays, hits, kind, bounce, steps, meets);
  describe(rays, hits, points);
}

void WorldTracer::find_seen_points(std::span<RayPacket> rays, std::span<const Sampler> samplers,
                                   std::span<SurfacePoint> points) {
  for (const Sampler& sampler : samplers.first(materials_.has().cut_outs ? rays.size() : 0))
    cut_choices_.push_back(sampler.pair(dimension::cut_outs).x);
  find_points(rays, points, RayKind::camera, 0);
  cut_choices_.clear();
}

void WorldTracer::find_whole_points(std::span<RayPacket> rays, std::span<SurfacePoint> points, int bounce) {
  cut_choices_.assign(materials_.has().cut_outs ? rays.size() : 0, -1.0F);
  find_points(rays, points, RayKind::scattered, bounce);
  cut_choices_.clear();
}

std::span<const Float3> WorldTracer::transmittance(std::span<RayPacket> rays, RayKind kind, int bounce,
                                                   Layers meets) {
  const bool sorts = kind == RayKind::coherent && traits_.wants_sorting;
  const Layers pierced =
      materials_.has().cut_outs ? meets & present_ & (layers::translucent | layers::see_through) : 0;
  trace({.rays = sorts ? sorter_.sort(rays) : rays, .hits = {}, .meets = meets & layers::surfaces & ~pierced},
        kind, bounce);
  if (sorts) sorter_.mark_blocked(rays);
  // Asked for glass alone, the answer must be the same as for the ray that `ManifoldSolver` then traces.
  const bool is_sharp = meets == layers::see_through;
  if (pierced != 0 && is_sharp)
    trace_past_cut_outs({.rays = rays, .hits = {}, .meets = pierced}, kind, bounce);
  const std::span<Float3> passed = room_for(rays.size(), transmittances_);
  for (std::size_t i = 0; i < rays.size(); ++i)
    passed[i] = splat<Float>(select(rays[i].far > 0.0F, 1.0F, 0.0F));
  if (pierced != 0 && !is_sharp)
    dim_by_cut_outs({.rays = rays, .hits = {}, .meets = pierced}, kind, bounce, passed);
  if (volumes_ && (meets & layers::volumes) != 0) volumes_->attenuate(rays, passed, kind, bounce);
  return passed;
}

void WorldTracer::trace(Query query, RayKind kind, int bounce) {
  if (query.rays.empty()) return;
  for (const RayPacket& rays : query.rays) counts_.rays += static_cast<std::uint64_t>(count(rays.far > 0.0F));
  query.meets &= layers_;
  if (kind == RayKind::from_shadow_catcher) query.meets &= ~layers::plate;
  if (kind == RayKind::camera) {
    query.meets &= ~layers::hidden_from_camera;
    query.near = camera_near_;
  }
  if (traits_.follows_cones && (kind == RayKind::camera || kind == RayKind::coherent)) {
    const std::span<Sheaf> sheaves = room_for(query.sheaf_count(), sheaves_);
    for (std::size_t i = 0; i < sheaves.size(); ++i) sheaves[i] = Sheaf(run_of(query.rays, i, sheaf_packets));
    query.sheaves = sheaves;
  }
  query.is_scattered = kind == RayKind::scattered || kind == RayKind::from_shadow_catcher;
  MarchCounts marched;
  query.counts = &marched;
  geometry_->intersect(query);
  counts_.out_of_steps += marched.out_of_steps;
  counts_.march_lanes[tracked(bounce)].busy += marched.busy_lanes;
  counts_.march_lanes[tracked(bounce)].issued += marched.issued_lanes;
}

}  // namespace octaray
