#pragma once

#include <vector>

#include "film/kernels/wave_sums.h"
#include "geometry/kernels/surface_point.h"
#include "media/kernels/volume_segment.h"
#include "sampling/kernels/sampler.h"

namespace octaray {

/// What the fog and the volumes do to a packet of camera rays.
struct Haze {
  RayPacket ray;  ///< From the camera itself, which may be behind the eye.
  Float passed;   ///< The share of the light at its end that gets to the camera.
  /// All the rest is scattered or absorbed, and this one place stands for that.
  Mask collides;
  Float distance;
  VolumePoint point;
  Float even_density;
};

/// How plainly the camera sees along a path. Each scattering can only lower it.
namespace sight {
inline constexpr float lost = 0;
inline constexpr float mirrored = 1;
inline constexpr float through_glass = 2;
inline constexpr float direct = 3;
}  // namespace sight

/// Where a camera sample has come to see the plate: on a shadow catcher, on a holdout or, with no point, in
/// the sky.
struct Glimpse {
  Float sight;  ///< `lost` if it has not.
  Float3 weight;
  RayPacket ray;
  SurfacePoint point;
};

/// Camera samples that are traced together, in blocks, and what they have gathered so far.
struct Wave {
  /// Each block has so many samples, one after the other. No other wave counts its own from the same number.
  int first_sample = 0;
  int samples = 1;
  std::vector<RayPacket> rays;
  std::vector<Sampler> samplers;
  std::vector<SurfacePoint> points;
  std::vector<BeautySample> results;
  std::vector<Haze> hazes;  ///< Empty if the world has no volumes.

  std::vector<Glimpse> glimpses;     ///< Empty if the world has no plates.
  std::vector<Float3> plate_colors;  ///< Behind each sample, if the scene has a `plate`.
  bool starts_at_camera = true;      ///< Or else each ray starts just before its point.
  /// Where light is also sorted into passes; null if none is asked for.
  WaveSums* light_passes = nullptr;

  [[nodiscard]] Float passed(std::size_t packet) const { return hazes.empty() ? 1.0F : hazes[packet].passed; }

  /// Adds light to the samples in the chosen lanes of a packet.
  void add(std::size_t packet, Mask chosen, const Float3& light, LightPath path, Float group) {
    results[packet].color = select(chosen, results[packet].color + light, results[packet].color);
    if (light_passes != nullptr) light_passes->add_light(packet, chosen, light, path, group);
  }

  void resize(std::size_t packets) {
    rays.resize(packets);
    samplers.resize(packets);
    points.resize(packets);
    results.resize(packets);
  }
};

}  // namespace octaray
