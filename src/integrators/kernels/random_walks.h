#pragma once

#include <vector>

#include "integrators/kernels/integrator.h"
#include "integrators/kernels/ray_queue.h"

namespace octaray {

/// Follows light beneath the surface of wax, skin or marble until it comes out again.
class RandomWalks {
 public:
  struct Exit {
    Float3 place;  ///< Clear of the surface.
    Float3 normal;
    Float3 passed;  ///< 0 if the light never comes out.
  };

  explicit RandomWalks(const IntegratorContext& context) : context_(context) {}

  /// For rays that have just gone in at these points.
  void add(const RayPacket& ray, const Contact& entry, const MaterialValues<Float>& material,
           const Sampler& sampler, Mask chosen);
  /// The exits are in the order that the rays were added in, and last until the next call.
  std::span<const Exit> run(int bounce);

 private:
  struct Walk {
    Word number;
    RandomStream random;
    Float3 passed;
    Float3 extinction;
    Float3 albedo;
    Float anisotropy;
    Float solids;  ///< How many it is in, where they overlap.
  };

  void take_step(RayPacket& ray, Walk& walk, const SurfacePoint& point, int step, Mask active);

  IntegratorContext context_;
  RayQueue<Walk> walks_;
  RayQueue<Walk> next_walks_;
  std::vector<SurfacePoint> points_;
  std::vector<Exit> exits_;
  MaterialValues<Float> material_{};
};

}  // namespace octaray
