#pragma once

#include <atomic>
#include <functional>

#include "geometry/kernels/enclosure.h"
#include "materials/kernels/texture_context.h"
#include "materials/material_table.h"
#include "media/kernels/fog.h"

namespace octaray {

/// All the volumes at a point, as one.
struct VolumePoint {
  Float density;
  Float3 albedo;
  Float anisotropy;  ///< That of one of them, as often as it has a share in the scattering.
};

/// A ray's way through volumes. It collides where the share of its light that is left falls to
/// `least_passed`. With a random number there, that is delta tracking, and with 0 it is ratio tracking.
struct Flight {
  Float least_passed;
  RandomStream random;
  /// An even density that the ray is likely to start in, or 0. It saves looking for faces beyond the
  /// collision.
  Float likely_density = 0.0F;
  Float passed = 1.0F;
  Mask collides{false};
  VolumePoint point{};  ///< Where it has ended, if that is asked for.
};

/// Takes light that volumes give off at `t` along the chosen rays of a packet.
using GlowSink =
    std::function<void(std::size_t packet, Mask chosen, const Float3& light, Float t, float group)>;

struct TrackingSettings {
  const MaterialTable& materials;
  const std::atomic<bool>& cancel;
  float eye_altitude;
  float scene_scale;
  float thinning;
  const GlowSink& glow;  ///< It may be empty.
  bool dims_glow;        ///< Whether by what has been passed. If not, the collision ends it instead.
};

/// A stretch of a packet of rays, within which each stays in the same solids.
class VolumeSegment {
 public:
  VolumeSegment(const TrackingSettings& settings, std::size_t packet, const RayPacket& rays,
                std::span<const Containment> solids, const FogAlong& fog);

  /// Gives where each ray has collided, or else `end`.
  Float cross(Float begin, Float end, Mask chosen, Flight& flight) const;
  [[nodiscard]] VolumePoint point_at(Float t, Mask chosen, RandomStream& random) const;
  [[nodiscard]] Float even_density() const { return even_; }

 private:
  /// A bound on the densities that are not even, and how far it holds.
  struct Majorant {
    Float density;
    Float until;
  };

  [[nodiscard]] const VolumeData& volume_of(const Containment& solid) const {
    return *settings_.materials[solid.surface].data->volume;
  }
  [[nodiscard]] TextureContext context_at(const Containment& solid, Float t, Mask chosen) const;
  [[nodiscard]] Majorant majorant_at(Float t, Float length) const;
  [[nodiscard]] Majorant local_majorant(const Containment& solid, Float t) const;
  [[nodiscard]] Float uneven_density(Float t, Mask chosen) const;
  /// Of the even volumes and the fog.
  [[nodiscard]] Float distance_for(Float from, Float depth) const;
  void add_glow(Float from, Float to, Float depth, Mask chosen, Flight& flight) const;

  const TrackingSettings& settings_;
  std::size_t packet_;
  const RayPacket& rays_;
  std::span<const Containment> solids_;
  const FogAlong& fog_;
  Float even_ = 0.0F;
  bool is_even_ = true;
};

}  // namespace octaray
