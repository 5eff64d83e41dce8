#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "glsl/entry.h"
#include "octaray/render.h"
#include "octaray/uniforms.h"

/// GLSL as native code over packets. This is all that the rest of the renderer sees of it.
namespace octaray::glsl {

struct Compiled;
class Plan;

/// A compiled function with the inputs of one frame. Any number of threads may run it.
class Routine {
 public:
  explicit Routine(std::shared_ptr<const Compiled> compiled);

  /// Takes the time and the uniforms from the scene and the source that it was compiled from, at any frame.
  /// The settings are from a rehearsal of that frame.
  void set_frame(const Scene& scene, const GlslSource& source, std::span<const std::uint32_t> settings = {});
  /// `owner` keeps the words, unless the caller does.
  void bind(std::uint32_t channel, const std::uint32_t* words, std::shared_ptr<const void> owner = {});
  /// Whether the code that is left reads this channel's texels.
  [[nodiscard]] bool reads(std::uint32_t channel) const;

  /// Each packet has its inputs, and its outputs, in a row. Throws `SceneError` if a loop does not end, and
  /// `Cancelled`.
  void run(const float* inputs, float* outputs, int packets, const std::atomic<bool>* cancel = nullptr) const;

  /// For other ways to evaluate it. A node that changes only with the frame is at its `offset` in `frame`.
  [[nodiscard]] const Code& code() const;
  [[nodiscard]] const Plan& plan() const;
  [[nodiscard]] const std::vector<std::uint32_t>& frame() const { return frame_; }
  /// What `Op::texel` reads for a channel.
  [[nodiscard]] const std::uint32_t* texels(std::uint32_t channel) const;
  /// Throws the `SceneError` for a loop that does not end.
  [[noreturn]] void fail_in_loop(int line) const;
  /// Other code for a distance, which reads the same channels and no uniforms.
  [[nodiscard]] Routine with_code(Code other) const;

 private:
  std::shared_ptr<const Compiled> compiled_;
  std::vector<std::uint32_t> frame_;
  std::array<std::shared_ptr<const void>, 4> owners_;
};

/// Compiles for the kernels with this many lanes, unless the scene's cache holds the result. A whole shader's
/// channels that read buffers must then be bound; other entries read those as black. Throws `SceneError`.
Routine compile(const Scene& scene, const GlslSource& source, const Entry& entry, int lanes);

/// The numbers and vectors that the source itself declares, with the values that it gives them. Throws
/// `SceneError`.
std::vector<Uniform> declared_uniforms(const Scene& scene, const GlslSource& source);

/// How long the scene's cache has spent compiling so far.
double compile_seconds(const Scene& scene);

}  // namespace octaray::glsl
