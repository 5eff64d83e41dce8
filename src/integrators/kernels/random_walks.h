#pragma once

#include <vector>

#include "integrators/kernels/deliveries.h"

namespace octaray {

/// Follows light beneath the surface of wax, skin or marble until it comes out again.
class RandomWalks {
 public:
  struct Exit {
    Float3 place;  ///< Clear of the surface.
    Float3 normal;
    Float3 passed;  ///< 0 if the light never comes out.
  };

  RandomWalks(const IntegratorContext& context, Deliveries& deliveries);

  /// For rays that have just gone in at these points. `carried` is what a unit of light inside gives the
  /// film.
  void add(const RayPacket& ray, const Contact& entry, const MaterialValues<Float>& material,
           const Sampler& sampler, const Delivery& carried, Mask chosen);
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

  Float solids_at(const Float3& place, const RayPacket& ray);
  void take_step(RayPacket& ray, Walk& walk, const SurfacePoint& point, int step, Mask active);
  [[nodiscard]] Delivery delivery_of(const Walk& walk, const Float3& light, Float group, Mask chosen);
  /// From the end of a ray that has collided.
  void sample_lamp(const RayPacket& ray, Walk& walk, const Float3& rates, Mask chosen);

  IntegratorContext context_;
  Deliveries& deliveries_;
  std::vector<std::uint32_t> inner_lamps_;  ///< The lights that may be within such a solid.
  PacketQueue<Delivery> carried_;           ///< By a walk's number.
  LightData<Float> lamp_{};
  RayQueue<Walk> walks_;
  RayQueue<Walk> next_walks_;
  std::vector<SurfacePoint> points_;
  std::vector<Exit> exits_;
  std::vector<Containment> solids_;
  MaterialValues<Float> material_{};
};

}  // namespace octaray
