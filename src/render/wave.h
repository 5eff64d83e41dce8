#pragma once

#include <atomic>
#include <memory>
#include <vector>

#include "render/pass_sums.h"
#include "render/world.h"
#include "shading/sampler.h"

namespace octaray {

/// Camera samples that are traced together, in blocks, and what they have gathered so far.
struct Wave {
  struct Result {
    Float3 color;
    Float alpha;
  };

  /// Each block has these samples, one after the other.
  int first_sample = 0;
  int samples = 1;
  std::vector<RayPacket> rays;
  std::vector<Sampler> samplers;
  std::vector<HitPacket> hits;
  std::vector<Result> results;

  /// Where light is also sorted into passes; null if none is asked for.
  PassSums* light_passes = nullptr;

  /// Adds light to the samples in the chosen lanes of a packet.
  void add(std::size_t packet, Mask chosen, const Float3& light, LightPath path, Float group) {
    results[packet].color = select(chosen, results[packet].color + light, results[packet].color);
    if (light_passes != nullptr) light_passes->add_light(packet, chosen, light, path, group);
  }

  void resize(std::size_t packets) {
    rays.resize(packets);
    samplers.resize(packets);
    hits.resize(packets);
    results.resize(packets);
  }
};

/// Turns a wave whose camera rays have been traced into light. One serves one thread.
class Shader {
 public:
  virtual ~Shader() = default;
  /// Adds to `wave.results`, which already hold the backdrop where a camera ray missed. May change the
  /// wave's rays and hits.
  virtual void shade(Wave& wave) = 0;
};

struct ShaderContext {
  const World& world;
  WorldTracer& tracer;
  const std::atomic<bool>& cancel;

  void stop_if_cancelled() const {
    if (cancel.load(std::memory_order_relaxed)) throw Cancelled();
  }
};

/// For `flat` and `normals`.
std::unique_ptr<Shader> new_preview_shader(const ShaderContext& context);
std::unique_ptr<Shader> new_phong_shader(const ShaderContext& context);
std::unique_ptr<Shader> new_path_shader(const ShaderContext& context);

/// The dimension that passes draw from, far beyond those of any path.
inline constexpr std::uint32_t pass_dimension = 1U << 24;

}  // namespace octaray
