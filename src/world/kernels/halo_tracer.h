#pragma once

#include <vector>

#include "geometry/kernels/ray.h"
#include "simd/queue.h"
#include "world/world.h"

namespace octaray {

/// Gathers the light of halos along rays.
class HaloTracer {
 public:
  /// A ray takes only `share` of what lies beyond `dimmed_from`.
  struct Sight {
    RayPacket ray;
    Float dimmed_from;
    Float share;
  };

  explicit HaloTracer(const World& world) : world_(world) {}

  /// Calls `take(packet, light, group)` for each halo.
  void gather(std::span<const Sight> sights, Layers seen, auto take) {
    for (const auto& [surface, group, to_rest] : world_.halos) {
      if ((surface->layer() & seen) == 0) continue;
      const HaloField& field = *surface->halo;
      integrate(field, to_rest, sights);
      const Vec3<float> radiance =
          to_floats(field.settings.color) * static_cast<float>(field.settings.intensity);
      for (std::size_t i = 0; i < sights.size(); ++i) take(i, radiance * totals_[i], group);
    }
  }

 private:
  struct Stride : Sight {
    Word number;
    Float from, to;
    Float distance;  ///< Of the surface at `from`, in radii.
    Float total;
  };

  void integrate(const HaloField& field, const std::optional<AnimatedTransform>& to_rest,
                 std::span<const Sight> sights);

  const World& world_;
  PacketQueue<Stride> strides_;
  PacketQueue<Stride> next_strides_;
  std::vector<Float3> places_;
  std::vector<Float> distances_;
  std::vector<Float> totals_;
};

}  // namespace octaray
