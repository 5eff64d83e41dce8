#include "world/kernels/world_tracer.h"

#include "geometry/kernels/kinds.h"
#include "materials/kernels/albedo_tables.h"
#include "math/digest.h"

namespace octaray {
namespace {

std::shared_ptr<const AlbedoTables> albedo_tables(const std::vector<float>& iors, BuildCache& cache) {
  return cache.get<AlbedoTables>(digest(iors), [&] { return std::make_shared<AlbedoTables>(iors); });
}

}  // namespace

constinit const WorldKernels world_kernels{geometry_kernels, albedo_tables};

WorldTracer::WorldTracer(const World& world)
    : traits_(world.geometry->traits),
      is_textured_(world.materials.is_textured()),
      camera_near_(static_cast<float>(world.scene.march.min_distance)),
      geometry_(world.geometry->new_tracer({{}, world.limits})),
      sorter_(world.view) {}

void WorldTracer::intersect(std::span<RayPacket> rays, std::span<Hit> hits, RayKind kind, int bounce,
                            std::span<Float> steps) {
  for (Hit& hit : hits) hit = {no_instance, 0U};
  trace({.rays = rays, .hits = hits, .steps = steps}, kind, bounce);
}

void WorldTracer::describe(std::span<const RayPacket> rays, std::span<const Hit> hits,
                           std::span<SurfacePoint> points) {
  const Description description{rays, hits, points, traits_.mixes_surfaces, is_textured_};
  description.clear();
  geometry_->describe(description);
}

void WorldTracer::find_points(std::span<RayPacket> rays, std::span<SurfacePoint> points, RayKind kind,
                              int bounce, std::span<Float> steps) {
  const std::span<Hit> hits = room_for(rays.size(), hits_);
  intersect(rays, hits, kind, bounce, steps);
  describe(rays, hits, points);
}

std::span<const Float3> WorldTracer::transmittance(std::span<RayPacket> rays, RayKind kind, int bounce) {
  const bool sorts = kind == RayKind::coherent && traits_.wants_sorting;
  trace({sorts ? sorter_.sort(rays) : rays, {}}, kind, bounce);
  if (sorts) sorter_.mark_blocked(rays);
  const std::span<Float3> passed = room_for(rays.size(), transmittances_);
  for (std::size_t i = 0; i < rays.size(); ++i)
    passed[i] = splat<Float>(select(rays[i].far > 0.0F, 1.0F, 0.0F));
  return passed;
}

void WorldTracer::trace(Query query, RayKind kind, int bounce) {
  if (query.rays.empty()) return;
  for (const RayPacket& rays : query.rays) counts_.rays += static_cast<std::uint64_t>(count(rays.far > 0.0F));
  if (kind == RayKind::from_shadow_catcher) query.passes_through = Layer::shadow_catchers;
  if (kind == RayKind::camera) {
    query.passes_through = Layer::hidden_from_camera;
    query.near = camera_near_;
  }
  if (traits_.follows_cones && (kind == RayKind::camera || kind == RayKind::coherent)) {
    const std::span<Sheaf> sheaves = room_for(query.sheaf_count(), sheaves_);
    for (std::size_t i = 0; i < sheaves.size(); ++i) sheaves[i] = Sheaf(run_of(query.rays, i, sheaf_packets));
    query.sheaves = sheaves;
  }
  MarchCounts marched;
  query.counts = &marched;
  geometry_->intersect(query);
  counts_.out_of_steps += marched.out_of_steps;
  counts_.march_lanes[tracked(bounce)].busy += marched.busy_lanes;
  counts_.march_lanes[tracked(bounce)].issued += marched.issued_lanes;
}

}  // namespace octaray
