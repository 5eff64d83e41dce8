#pragma once

#include <optional>
#include <vector>

#include "geometry/kernels/geometry_tracer.h"
#include "octaray/render.h"
#include "sampling/kernels/sampler.h"
#include "world/kernels/ray_sorter.h"
#include "world/kernels/surroundings.h"
#include "world/world.h"

namespace octaray {

extern const WorldKernels world_kernels;

enum class RayKind {
  camera,    ///< In blocks of neighbouring pixels, marched from `min_distance`.
  coherent,  ///< In blocks that are likely to travel together.
  scattered,
  from_shadow_catcher,  ///< Scattered. A plate already shows the shadows that catchers and its own lamps
                        ///< cast.
};

class VolumeTracer;

/// All that an integrator can ask of the world's geometry. One serves one thread. `bounce` is the step of the
/// paths that the rays belong to.
class WorldTracer {
 public:
  WorldTracer(const World& world, const std::atomic<bool>& cancel, RayCounts& counts);
  ~WorldTracer();

  /// Ends each ray at its nearest hit that is not cut out. Adds to any `steps` those that it marched.
  void intersect(std::span<RayPacket> rays, std::span<Hit> hits, RayKind kind, int bounce,
                 std::span<Float> steps = {}, Layers meets = layers::surfaces);
  /// The hits of scattered rays may be regrouped first. Others must be described before more are traced.
  void describe(std::span<const RayPacket> rays, std::span<const Hit> hits, std::span<SurfacePoint> points);
  /// The same with no more than each `Contact`.
  void describe_contacts(std::span<const RayPacket> rays, std::span<const Hit> hits,
                         std::span<SurfacePoint> points);
  /// Finds and describes the hits.
  void find_points(std::span<RayPacket> rays, std::span<SurfacePoint> points, RayKind kind, int bounce,
                   std::span<Float> steps = {}, Layers meets = layers::surfaces);

  /// The same for the camera, whose samples then choose evenly among surfaces that are only partly there.
  void find_seen_points(std::span<RayPacket> rays, std::span<const Sampler> samplers,
                        std::span<SurfacePoint> points);

  /// The same for scattered rays that no cut-out lets through.
  void find_whole_points(std::span<RayPacket> rays, std::span<SurfacePoint> points, int bounce);

  /// The share of light that gets from each ray's end to its origin, or 0 in an idle lane. Glass blocks it,
  /// since what gets through is bent: see `ManifoldSolver`. It uses up the rays, and the result lasts until
  /// the next call.
  std::span<const Float3> transmittance(std::span<RayPacket> rays, RayKind kind, int bounce,
                                        Layers meets = layers::all);

  /// The see-through solids that points are in, at the times of these rays. An idle lane is `nowhere`. It
  /// lasts until the next call.
  std::span<const Occupant> occupants_at(std::span<const Float3> points, std::span<const RayPacket> rays);
  /// The same, just beyond each hit on a see-through solid.
  std::span<const Occupant> occupants_beyond(std::span<const RayPacket> rays,
                                             std::span<const SurfacePoint> points);

  /// Ends each ray at a face of a volume, or lists several and ends it at a later one.
  void find_volume_faces(std::span<RayPacket> rays, std::span<FaceList> faces, int bounce, Layers meets);
  /// Adds every solid in these layers that a point is in.
  void list_solids_at(std::span<const Float3> points, std::span<const RayPacket> rays, Layers meets,
                      std::vector<Containment>& solids);
  /// Null if the world has neither fog nor volumes.
  [[nodiscard]] VolumeTracer* volumes() { return volumes_.get(); }

  [[nodiscard]] const Float3& outward_shading_normal(const SurfacePoint& point) const {
    return is_textured_.empty() ? point.normal : point.texture.shading_normal;
  }
  /// On the side that the ray came from.
  [[nodiscard]] Float3 shading_normal(const RayPacket& rays, const SurfacePoint& point) const {
    return facing(rays, point, outward_shading_normal(point));
  }

  [[nodiscard]] RayCounts& counts() { return counts_; }

 private:
  void trace(Query query, RayKind kind, int bounce);
  void add_see_through_hits(const Query& query, RayKind kind, int bounce);
  void describe(const Description& description);
  /// The same as `trace`, but a ray goes through a surface as often as that is cut out.
  void trace_past_cut_outs(const Query& query, RayKind kind, int bounce);
  /// For shadow rays: multiplies `passed` by what each surface lets through.
  void dim_by_cut_outs(const Query& query, RayKind kind, int bounce, std::span<Float3> passed);
  void pierce(const Query& query, RayKind kind, int bounce, auto stops_at);
  void start_at_camera_if_blocked(std::span<RayPacket> rays);
  std::span<const Float> times_of(std::span<const RayPacket> rays);
  [[nodiscard]] Mask is_see_through(const Contact& contact) const;

  const MaterialTable& materials_;
  Layers layers_;
  Layers present_ = 0;
  GeometryTraits traits_;
  std::span<const Precedence> precedences_;
  Footprint weld_;
  Vec3<float> forward_;
  float setback_;
  std::span<const std::uint8_t> is_textured_;
  float camera_near_;
  std::unique_ptr<GeometryTracer> geometry_;
  std::vector<Sheaf> sheaves_;
  RaySorter sorter_;
  SurroundingsFinder surroundings_;
  std::unique_ptr<VolumeTracer> volumes_;
  /// What is left of each ray beyond the last cut-out, and where that starts.
  std::vector<RayPacket> rest_rays_;
  std::vector<Float> rest_starts_;
  std::vector<Hit> rest_hits_;
  std::vector<SurfacePoint> rest_points_;
  std::vector<Float> cut_choices_;  ///< For the next rays that meet any, or empty to go by their hashes.
  std::vector<Hit> hits_;
  std::vector<Float3> transmittances_;
  std::vector<Float> marched_far_;
  std::vector<RayPacket> other_rays_;
  std::vector<Hit> other_hits_;
  std::vector<Hit> doubtful_hits_;
  std::vector<SurfacePoint> doubtful_points_;
  std::vector<Float3> places_;
  std::vector<Occupant> occupants_;
  std::vector<Float> times_;
  RayCounts& counts_;
};

/// The entry of `RayCounts` for a bounce; the last stands for all later ones too.
inline std::size_t tracked(int bounce) {
  return std::min(static_cast<std::size_t>(bounce), RayCounts::tracked_bounces - 1);
}

}  // namespace octaray
