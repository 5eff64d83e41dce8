#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "geometry/geometry.h"
#include "geometry/kernels/cone.h"
#include "geometry/kernels/enclosure.h"
#include "geometry/kernels/surface_point.h"
#include "geometry/layers.h"

namespace octaray {

struct MarchCounts {
  std::uint64_t busy_lanes = 0;
  std::uint64_t issued_lanes = 0;
  std::uint64_t out_of_steps = 0;
};

/// The distances of the first few faces along each ray of a packet, in order. `vast` fills the rest.
struct FaceList {
  std::array<Float, 8> distances;

  static FaceList empty() {
    FaceList list;
    list.distances.fill(vast);
    return list;
  }

  /// `vast` leaves a lane as it is.
  void insert(Float t) {
    for (Float& own : distances) t = max(t, std::exchange(own, min(own, t)));
  }

  void drop_first(Mask chosen) {
    for (std::size_t i = 0; i < distances.size(); ++i)
      distances[i] = select(chosen, i + 1 < distances.size() ? distances[i + 1] : vast, distances[i]);
  }
};

/// Rays to trace. With no `hits` they are shadow rays, which any hit ends.
struct Query {
  std::span<RayPacket> rays;
  std::span<Hit> hits;
  MarchCounts* counts = nullptr;
  std::span<const Sheaf> sheaves{};  ///< They cover the rays in order, or there are none.
  std::span<Float> steps{};          ///< If there are any, marching adds to them.
  float near = 0;                    ///< Where marching starts.
  Layers meets = layers::surfaces;
  /// If there are any: where marching has to end, so that a flat object is seen on the face that it lies on.
  std::span<Float> marched_far{};
  /// Whether the rays have left a surface in all directions. They need not land as exactly as those that are
  /// seen.
  bool is_scattered = false;
  /// If there are any: a geometry may list the faces that it finds here, and end a ray only when its list is
  /// full.
  std::span<FaceList> faces{};
  std::uint32_t first_instance = 0;  ///< The number that this geometry's own instances count from.

  [[nodiscard]] bool wants_hits() const { return !hits.empty(); }
  [[nodiscard]] std::size_t sheaf_count() const { return (rays.size() + sheaf_packets - 1) / sheaf_packets; }
  [[nodiscard]] Query sheaf(std::size_t index) const {
    Query some = *this;
    some.rays = run_of(rays, index, sheaf_packets);
    some.hits = run_of(hits, index, sheaf_packets);
    some.steps = run_of(steps, index, sheaf_packets);
    some.marched_far = run_of(marched_far, index, sheaf_packets);
    return some;
  }

  /// Ends the chosen rays of a packet at `t`.
  void record(std::size_t packet, Mask chosen, Float t, Word primitive) const {
    rays[packet].far = select(chosen, wants_hits() ? t : 0.0F, rays[packet].far);
    if (!wants_hits()) return;
    hits[packet] = {select(chosen, Word(first_instance), hits[packet].instance),
                    select(chosen, primitive, hits[packet].primitive)};
  }
  /// The same for one ray, by its number in the query.
  void record(std::size_t ray, float t, std::uint32_t primitive, std::uint32_t instance = 0) const {
    const int at = static_cast<int>(ray % lanes);
    set_lane(rays[ray / lanes].far, at, wants_hits() ? t : 0);
    if (!wants_hits()) return;
    set_lane(hits[ray / lanes].instance, at, first_instance + instance);
    set_lane(hits[ray / lanes].primitive, at, primitive);
  }
  void add_steps(std::size_t ray, float more) const {
    const int at = static_cast<int>(ray % lanes);
    if (!steps.empty()) set_lane(steps[ray / lanes], at, lane(steps[ray / lanes], at) + more);
  }
};

/// Hits to turn into surface points.
struct Description {
  std::span<const RayPacket> rays;
  std::span<const Hit> hits;
  std::span<SurfacePoint> points;
  bool wants_mix = false;  ///< Then each starts as a plain one.
  /// For each of the world's surfaces, whether it needs a whole `TexturePoint`, or only the shading normal.
  /// If this is empty, neither is set.
  std::span<const std::uint8_t> is_textured{};
  std::uint32_t first_instance = 0;
  std::uint32_t first_surface = 0;

  [[nodiscard]] bool wants_texture() const { return !is_textured.empty(); }
  /// Marks the points as misses.
  void clear() const {
    for (SurfacePoint& point : points) {
      point.surface = no_surface;
      if (wants_mix) point.mix = SurfaceMix::plain();
    }
  }
  /// For a geometry with one instance number.
  [[nodiscard]] Mask own_hits(std::size_t packet) const {
    return equal(hits[packet].instance, first_instance);
  }
};

/// A geometry as one thread traces it. Each call takes a whole wave, so that it can regroup the rays.
class GeometryTracer {
 public:
  virtual ~GeometryTracer() = default;
  /// Records each hit that is nearer than its ray's `far`.
  virtual void intersect(const Query& query) = 0;
  /// Sets the points of those hits that are its own. Hits that were found through cones last only until the
  /// next query for hits that has any.
  virtual void describe(const Description& description) = 0;
  /// Offers each of its solids to the points that are in it.
  virtual void enclose(const Enclosure& enclosure) = 0;
};

/// Makes a `Geometry` of plain data and of the tracer that reads it.
template <class Tracer, class Data>
std::shared_ptr<Geometry> traced_by(Data data) {
  struct Traced final : Geometry {
    Data shared;

    explicit Traced(Data&& from) : shared(std::move(from)) {}
    [[nodiscard]] std::unique_ptr<GeometryTracer> new_tracer(const Eye& eye) const override {
      return std::make_unique<Tracer>(shared, eye);
    }
  };
  const auto geometry = std::make_shared<Traced>(std::move(data));
  geometry->bounds = geometry->shared.bounds();
  geometry->traits = geometry->shared.traits();
  return geometry;
}

}  // namespace octaray
