#pragma once

#include <vector>

#include "integrators/kernels/integrator.h"
#include "integrators/kernels/ray_queue.h"
#include "media/kernels/boundary.h"

namespace octaray {

/// Faces whose normals have this cosine are those of a slab.
inline constexpr float parallel_cosine = 1 - 1e-5F;

/// A point that wants light from a source behind glass.
struct Connection {
  Float3 origin;
  Float3 straight;  ///< The direction of the source.
  Float3 guess;     ///< The first that is tried.
  Float3 fallback;  ///< To turn towards if a try loses the way: the last direction that got through, or 0.
  Float distance;   ///< Or `unlimited`.
  Float time;
  Medium medium;
  FacetDraws facets;
};

/// The way that the light takes.
struct RefractedPath {
  Float3 first_direction;
  Float3 last_point;  ///< From here on there is no more glass.
  Medium last_medium;
  Float3 passed;  ///< By the faces and the media.
  Float
      focusing;  ///< A solid angle at the origin, over the same rays' at `last_point`. 0 if no way was found.
};

/// Finds the direction that glass refracts to a light, by Newton's method from the straight one: manifold
/// next event estimation (Hanika et al., 2015), here by shooting. Each try is a ray traced through the real
/// glass, with two differentials that give the Jacobian and, in the end, the focusing. One flat face or a
/// pane takes two tries.
///
/// It finds at most one way, and none with a reflection but for those between the faces of a slab. `Caustics`
/// covers the rest.
class ManifoldSolver {
 public:
  explicit ManifoldSolver(const IntegratorContext& context) : context_(context) {}

  /// The result is in the order of the connections, and lasts until the next call. With `casts_shadows`, a
  /// way that anything opaque blocks is none.
  std::span<const RefractedPath> solve(PacketQueue<Connection>& connections, bool casts_shadows, int bounce);

 private:
  struct Attempt : Connection {
    Word number;
    Float3 direction;
    Float crossings;
  };
  /// How a ray changes as its first direction turns by a radian.
  struct Differential {
    Float3 origin;
    Float3 direction;
  };
  struct Walk {
    RayPacket ray;
    std::array<Differential, 2> differentials;
    Medium medium;
    FacetDraws facets;
    Float3 passed;
    Float3 first_normal;  ///< These two are of faces that bend the ray.
    Float3 last_normal;
    Float3 remedy;            ///< If a face has reflected it wholly: what to add to its first direction.
    Float entry_reflectance;  ///< Of the last face.
    Float faces;
    Mask is_bent;
    Mask is_walking;
    Mask is_through;
  };

  void walk_all(std::span<const Attempt> attempts);
  bool cross_next_faces(std::span<const Attempt> attempts);
  void measure_curvature();
  void cross_face(Walk& walk, std::size_t packet, const Occupant& beyond);
  void judge(const Attempt& attempt, std::size_t packet, Mask filled, int turn);
  void drop_blocked();

  IntegratorContext context_;
  int bounce_ = 0;
  PacketQueue<Attempt> attempts_;
  PacketQueue<Attempt> next_attempts_;
  std::vector<RefractedPath> paths_;

  std::vector<Walk> walks_;
  std::vector<RayPacket> rays_;
  std::vector<Hit> hits_;
  std::vector<SurfacePoint> points_;
  std::vector<RayPacket> shifted_rays_;
  std::vector<SurfacePoint> shifted_points_;
  std::vector<std::array<Float3, 2>> normal_changes_;
  /// Of the current tries: a run of packets for each face.
  std::vector<RayPacket> segments_;
  RayQueue<Word> shadows_;
  MaterialValues<Float> material_{};
};

}  // namespace octaray
