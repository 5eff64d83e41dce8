#pragma once

#include <optional>
#include <vector>

#include "geometry/kernels/geometry_tracer.h"
#include "octaray/render.h"
#include "world/kernels/ray_sorter.h"
#include "world/world.h"

namespace octaray {

extern const WorldKernels world_kernels;

enum class RayKind {
  camera,    ///< In blocks of neighbouring pixels, marched from `min_distance`.
  coherent,  ///< In blocks that are likely to travel together.
  scattered,
  from_shadow_catcher,  ///< Scattered. A plate already shows the shadows that catchers cast.
};

/// All that an integrator can ask of the world's geometry. One serves one thread. `bounce` is for statistics.
class WorldTracer {
 public:
  explicit WorldTracer(const World& world);

  /// Ends each ray at its nearest hit. Adds to any `steps` those that it marched.
  void intersect(std::span<RayPacket> rays, std::span<Hit> hits, RayKind kind, int bounce,
                 std::span<Float> steps = {}, Layers meets = layers::all);
  /// The hits of scattered rays may be regrouped first. Others must be described before more are traced.
  void describe(std::span<const RayPacket> rays, std::span<const Hit> hits, std::span<SurfacePoint> points);
  /// Both of those.
  void find_points(std::span<RayPacket> rays, std::span<SurfacePoint> points, RayKind kind, int bounce,
                   std::span<Float> steps = {}, Layers meets = layers::all);

  /// The share of light that gets from each ray's end to its origin, or 0 in an idle lane. Glass blocks it,
  /// since what gets through is bent: see `ManifoldSolver`. It uses up the rays, and the result lasts until
  /// the next call.
  std::span<const Float3> transmittance(std::span<RayPacket> rays, RayKind kind, int bounce,
                                        Layers meets = layers::all);

  /// The see-through solids that points are in. An idle lane is `nowhere`. It lasts until the next call.
  std::span<const Occupant> occupants_at(std::span<const Float3> points);
  /// The same, just beyond each hit on a see-through solid.
  std::span<const Occupant> occupants_beyond(std::span<const RayPacket> rays,
                                             std::span<const SurfacePoint> points);

  /// On the side that the ray came from.
  [[nodiscard]] Float3 shading_normal(const RayPacket& rays, const SurfacePoint& point) const {
    return facing(rays, point, is_textured_.empty() ? point.normal : point.texture.shading_normal);
  }

  [[nodiscard]] RayCounts& counts() { return counts_; }
  [[nodiscard]] const RayCounts& counts() const { return counts_; }

 private:
  void trace(Query query, RayKind kind, int bounce);
  void add_see_through_hits(const Query& query, RayKind kind, int bounce);
  void start_at_camera_if_blocked(std::span<RayPacket> rays);
  [[nodiscard]] Mask is_see_through(const Contact& contact) const;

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
  std::vector<Hit> hits_;
  std::vector<Float3> transmittances_;
  std::vector<Float> marched_far_;
  std::vector<RayPacket> other_rays_;
  std::vector<Hit> other_hits_;
  std::vector<Hit> doubtful_hits_;
  std::vector<SurfacePoint> doubtful_points_;
  std::vector<Float3> places_;
  std::vector<Occupant> occupants_;
  RayCounts counts_;
};

/// The entry of `RayCounts` for a bounce; the last stands for all later ones too.
inline std::size_t tracked(int bounce) {
  return std::min(static_cast<std::size_t>(bounce), RayCounts::tracked_bounces - 1);
}

/// The first `count` of a buffer that only grows, so that no wave has to clear it again.
template <class T>
std::span<T> room_for(std::size_t count, std::vector<T>& buffer) {
  if (buffer.size() < count) buffer.resize(count);
  return std::span(buffer).first(count);
}

}  // namespace octaray
