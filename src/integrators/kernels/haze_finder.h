#pragma once

#include <vector>

#include "integrators/kernels/integrator.h"
#include "world/kernels/halo_tracer.h"

namespace octaray {

/// Follows a wave's camera rays through the air. Each is followed twice: to its end for how much gets
/// through, and then to a collision that it is sure to have. So thin fog makes no noise in what lies behind
/// it.
class HazeFinder {
 public:
  explicit HazeFinder(const IntegratorContext& context) : context_(context), halos_(context.world) {}

  /// Sets the wave's `hazes`, and adds the light of halos and of volumes that glow.
  void find(Wave& wave);

 private:
  void track(Wave& wave);

  IntegratorContext context_;
  HaloTracer halos_;
  std::vector<RayPacket> rays_;
  std::vector<Flight> flights_;
  std::vector<HaloTracer::Sight> sights_;
};

}  // namespace octaray
