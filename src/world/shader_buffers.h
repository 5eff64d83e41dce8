#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <optional>

#include "glsl/routine.h"
#include "image/texels.h"
#include "world/prepared_scene.h"

namespace octaray {

/// What a shader's buffers hold, which goes on from frame to frame for as long as any prepared scene keeps
/// it.
class ShaderBuffers {
 public:
  /// Those in the cache, if they are for the same passes and size. Compiles the passes that `image` needs,
  /// and allocates nothing. Throws `SceneError`, also if they would not fit in memory.
  static std::shared_ptr<const ShaderBuffers> of(const Scene& scene, const glsl::Routine& image,
                                                 const WorldKernels& kernels, BuildCache& cache);

  /// Runs the frames up to the scene's own, from the last that it ran if that was on the way. No render may
  /// be under way. Gives how many it ran.
  int advance(const Scene& scene, const std::atomic<bool>* cancel) const;
  /// Gives the routine of a pass, or of the image, the buffers as they are now.
  void bind(const GlslSource& pass, glsl::Routine& routine) const;

  ShaderBuffers(const Scene& scene, const glsl::Routine& image, const WorldKernels& kernels);

 private:
  struct Buffer {
    TexelLayout layout;
    std::optional<glsl::Routine> routine{};  ///< With no pass, it stays black.
    bool has_levels = false;
    bool reads_itself = false;
    std::optional<Texels> newest{};
    std::optional<Texels> spare{};
  };

  void add_inputs(const Scene& scene, const GlslSource& pass, const glsl::Routine& routine,
                  std::optional<BufferName> own);
  void run_frame(const Scene& scene, const std::atomic<bool>* cancel) const;

  const WorldKernels& kernels_;
  bool has_feedback_ = false;
  // The cache hands out only what is constant, and each renderer has its own.
  mutable std::map<BufferName, Buffer> buffers_;
  mutable std::optional<int> frame_;
  mutable std::uint64_t history_ = 0;
};

}  // namespace octaray
