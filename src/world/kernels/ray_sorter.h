#pragma once

#include <vector>

#include "camera/viewpoint.h"
#include "geometry/kernels/ray.h"
#include "simd/queue.h"

namespace octaray {

/// Neighbouring pixels can see things that are far apart, and one cone around their shadow rays would hold
/// much of the scene. This deals each sheaf's rays into blocks that set out from one place.
class RaySorter {
 public:
  explicit RaySorter(const Viewpoint& view);

  /// The result lasts until the next call.
  std::span<RayPacket> sort(std::span<const RayPacket> rays);
  /// Sets `far` to 0 for the original of each sorted ray that has it at 0.
  void mark_blocked(std::span<RayPacket> rays);

 private:
  void end_block();

  Footprint neighbourhood_;
  PacketQueue<RayPacket> sorted_;
  PacketQueue<Word> originals_;
};

}  // namespace octaray
