#pragma once

#include <atomic>
#include <memory>
#include <vector>

#include "render/world.h"
#include "shading/sampler.h"

namespace octaray {

/// Camera samples that are traced together, in blocks, and what they have gathered so far.
struct Wave {
  struct Result {
    Float3 color;
    Float alpha;
  };

  std::vector<RayPacket> rays;
  std::vector<Sampler> samplers;
  std::vector<HitPacket> hits;
  std::vector<Result> results;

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

/// The normal on the side that the ray came from.
inline Float3 facing_normal(const RayPacket& rays, const Contact& contact) {
  const Float towards = -dot(contact.normal, rays.direction);
  return each(contact.normal, [&](Float x) { return times_sign(x, towards); });
}

}  // namespace octaray
