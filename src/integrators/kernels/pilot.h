#pragma once

#include <optional>
#include <vector>

#include "integrators/kernels/integrator.h"

namespace octaray {

/// A scattered ray, with the light that it has found outright and by the light sample at its end.
template <class T>
struct PilotRay {
  Vec3<T> origin, normal, direction;
  T far;
  T pdf;
  T light;
};

struct PilotFindings {
  void add(const PilotFindings& more) {
    rays.append_range(more.rays);
    variance += more.variance;
    direct_variance += more.direct_variance;
  }

  std::vector<PilotRay<float>> rays;  ///< Those that a wide lobe has scattered.
  /// Summed over the paths: of all their light, and of that from the light sample at their first vertex.
  double variance = 0;
  double direct_variance = 0;
};

/// Traces one wave of paths all over the picture, to learn where their light comes from. They are the same
/// for any crop or split of the picture.
class Pilot {
 public:
  /// So few that many threads have a share.
  static constexpr std::uint32_t wave_paths = 1024;

  Pilot(const IntegratorContext& context, std::uint32_t wave_number);

  /// Its integrator calls this with rays that it has traced, before it adds any light that they have found.
  void note(const PilotRay<Float>& traced, Word samples, Mask chosen);

  PilotFindings findings;

 private:
  struct Sample {
    float light = 0;
    std::optional<float> direct;
    std::optional<std::size_t> last_ray;
  };

  void settle(std::size_t sample);

  Wave wave_;
  std::vector<Sample> samples_;
};

}  // namespace octaray
