#pragma once

#include <memory>
#include <span>
#include <vector>

#include "geometry/aggregate.h"
#include "geometry/placed_object.h"
#include "geometry/remarks.h"
#include "geometry/sightline.h"
#include "geometry/subject.h"
#include "parallel/build_cache.h"
#include "scene/scene_digest.h"

/// From a scene's objects to geometry, in two steps. A plan follows from the objects alone. It then builds
/// for any eye, and most eyes find everything in the cache.
namespace octaray {

struct Vantage {
  Vector eye;  ///< In the scene.
  MarchLimits limits;
  bool is_for_any_eye = false;  ///< Then `eye` is only the origin of the space that rays come in.

  /// Rounding this far from the eye moves the subject by a few hundredths of a pixel.
  [[nodiscard]] double precise_reach() const { return 1024.0 * limits.scene_scale; }
};

/// The objects of one kind.
class GeometryPlan {
 public:
  virtual ~GeometryPlan() = default;
  /// Their hits number the surfaces from 0.
  [[nodiscard]] virtual std::vector<Member> build(const Vantage& vantage) const = 0;
  /// From an eye that is very near a fractal or GLSL, about how far that is. Otherwise it is infinite.
  [[nodiscard]] virtual double zoomed_distance(const Vector& /*eye*/) const { return infinity; }

  std::vector<Surface> surfaces;
  Subject subject;
  bool fills_space = false;       ///< Whether it is endless all round, and so may hide the sky.
  float light_reach = unlimited;  ///< See `MarchLimits::lets_sky_in`.
  Remarks remarks;
};

struct PlanContext;
namespace sdf {
struct FieldKernels;
}

/// A kind of geometry. It takes those of the objects that are its own, and throws `SceneError`.
using Planner = std::unique_ptr<GeometryPlan> (*)(std::span<const PlacedObject> objects,
                                                  const PlanContext& context);

/// What the kernels of one instruction set offer.
struct GeometryKernels {
  int lanes;
  std::span<const Planner> kinds;
  std::shared_ptr<const Geometry> (*to_geometry)(Aggregate aggregate);
  void (*set_moving)(Member& member, const Trajectory& trajectory, const Vector& eye);
  /// All the places where lines go through surfaces. The eye is at the geometry's origin.
  std::vector<LineCrossing> (*find_crossings)(const Geometry& geometry, const MarchLimits& limits,
                                              std::span<const Sightline> lines);
  const sdf::FieldKernels& fields;
};

/// All of these outlive the plans.
struct PlanContext {
  const Scene& scene;
  const GeometryKernels& kernels;
  BuildCache& cache;
  SceneDigests& digests;
  /// While a plan is made: all the objects of its set, of which it may have been given only some.
  std::span<const PlacedObject> siblings{};
};

/// Objects of all kinds: the scene's, or those that `copies` repeats.
class ObjectSet {
 public:
  ObjectSet(std::span<const PlacedObject> objects, const PlanContext& context);

  /// Its own space has the eye at the origin.
  [[nodiscard]] std::shared_ptr<const Geometry> build(const Vantage& vantage) const;
  /// The least of its plans'.
  [[nodiscard]] double zoomed_distance(const Vector& eye) const;

  std::vector<Surface> surfaces;
  Subject subject;
  bool fills_space = false;
  float light_reach = unlimited;
  Remarks remarks;

 private:
  struct Part {
    std::unique_ptr<GeometryPlan> plan;
    std::shared_ptr<const Trajectory> trajectory;
  };

  void add(std::span<const PlacedObject> moving_alike, const PlanContext& context);

  const GeometryKernels& kernels_;
  std::vector<Part> parts_;
  bool is_divided_ = false;  ///< By how its objects move.
};

}  // namespace octaray
