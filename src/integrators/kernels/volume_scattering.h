#pragma once

#include <vector>

#include "integrators/kernels/path_state.h"
#include "world/kernels/halo_tracer.h"

namespace octaray {

/// What happens to paths between surfaces: in fog, in volumes and in murky glass.
class VolumeScattering {
 public:
  VolumeScattering(const IntegratorContext& context, Deliveries& deliveries, Caustics& caustics);

  /// Whether the world has any of those, or halos.
  [[nodiscard]] bool is_needed() const { return is_needed_; }

  void begin_wave(const Wave& wave);
  /// Splits a path off a camera ray's, for its `Haze`, and leaves that with what gets through. Gives the
  /// lanes that murky glass keeps from their surface.
  Mask leave_camera(const Wave& wave, std::size_t packet, MediumPath& path);
  /// Ends the scattered rays that collide before their end, and takes their paths. Gives those lanes, until
  /// the next call.
  std::span<const Mask> collide(std::span<RayPacket> rays, std::span<MediumPath> paths, int step);
  /// Samples lights from the collisions, and scatters their paths. Returns whether there were any.
  bool scatter(int step, RayQueue<MediumPath>& onward);

 private:
  struct Collision {
    RayPacket ray;  ///< It ends there.
    VolumePoint point;
    Float camera_far;  ///< Of a camera ray, whose lamps are sampled in a second way too. Otherwise 0.
  };

  /// Shortens the rays that collide in the path's own medium.
  static Mask fly_through_medium(RayPacket& ray, const MediumPath& path, const Vec2<Float>& u);
  /// Gives the path its weight for that flight, and queues the collisions.
  void end_flight_in_medium(const RayPacket& ray, MediumPath& path, Mask collides);
  void track(std::span<RayPacket> rays, std::span<const MediumPath> paths, int step);
  void add_halos(std::span<const RayPacket> rays, std::span<const MediumPath> paths);

  /// Sets `light_` for a second sample along a camera ray. Gives its place, and the pdf of both.
  std::pair<Float, Float> aim_at_lamp(const Haze& haze, const Sampler& sampler);
  void sample_lamp(const Wave& wave, std::size_t packet, MediumPath path);
  void sample_any_light(const Collision& collision, const MediumPath& path, int step, Mask chosen);
  /// For `light_`, which a collision there would choose with `pmf`.
  void connect(const Collision& collision, const MediumPath& path, Float pmf, Float weight, int step,
               Mask chosen);

  static void send_on(const Collision& collision, MediumPath& path, int step, Mask chosen,
                      RayQueue<MediumPath>& onward);

  IntegratorContext context_;
  const LightTable& lights_;
  const MaterialFeatures& has_;
  Deliveries& deliveries_;
  Caustics& caustics_;
  bool is_needed_;
  bool aims_at_lamps_;
  HaloTracer halos_;
  std::vector<HaloTracer::Sight> sights_;
  std::vector<Flight> flights_;
  std::vector<RayPacket> lamp_rays_;
  std::vector<Mask> collided_;
  PacketQueue<Collision> collisions_;
  PacketQueue<MediumPath> paths_;
  LightData<Float> light_{};
};

}  // namespace octaray
