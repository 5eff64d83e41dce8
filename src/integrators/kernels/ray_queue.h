#pragma once

#include "geometry/kernels/ray.h"
#include "simd/queue.h"

namespace octaray {

/// Rays in full packets, each with what it carries.
template <class Payload>
struct RayQueue {
  PacketQueue<RayPacket> rays;
  PacketQueue<Payload> payloads;

  void append(const RayPacket& ray, const Payload& payload, Mask chosen) {
    rays.append(ray, chosen);
    payloads.append(payload, chosen);
  }
  void clear() {
    rays.clear();
    payloads.clear();
  }
  /// With the free lanes of the last packet made idle.
  std::span<RayPacket> packets() {
    const std::span<RayPacket> all = rays.packets();
    if (!all.empty()) all.back().far = select(rays.filled(all.size() - 1), all.back().far, 0.0F);
    return all;
  }
};

}  // namespace octaray
