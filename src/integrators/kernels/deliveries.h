#pragma once

#include "integrators/kernels/integrator.h"
#include "integrators/kernels/ray_queue.h"
#include "lights/kernels/lights.h"

namespace octaray {

/// Light for one of the wave's samples.
struct Delivery {
  Word sample;
  Lobes lobes;
  Float group;
  Float3 light;
};

/// Takes a path tracer's light to the wave, at once or if a ray gets through to its source.
class Deliveries {
 public:
  explicit Deliveries(const IntegratorContext& context) : context_(context) {}

  void begin_wave(Wave& wave) { wave_ = &wave; }
  void deliver(const Delivery& delivery, Mask chosen);
  /// `is_clear` says that no glass is in the ray's way.
  void deliver_if_unblocked(const RayPacket& ray, const Delivery& delivery, Mask chosen, bool is_clear) {
    shadows_[is_clear ? 1 : 0].append(ray, delivery, chosen & (largest(delivery.light) > 0.0F));
  }
  /// The same for a ray towards a light. That to a piece must hit it, and takes its radiance.
  void deliver_from(const LightData<Float>& light, const RayPacket& ray, const Delivery& delivery,
                    Mask chosen, bool is_clear);
  /// Traces the rays. It overwrites the wave's points.
  void flush(int bounce);

 private:
  struct Probe : Delivery {
    Word light_number;
  };

  IntegratorContext context_;
  Wave* wave_ = nullptr;
  std::array<RayQueue<Delivery>, 2> shadows_;
  RayQueue<Probe> probes_;
  std::vector<Float3> probed_lights_;
  MaterialValues<Float> material_{};
};

}  // namespace octaray
