#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "octaray/render.h"

/// GLSL as native code over packets. This is all that the rest of the renderer sees of it.
namespace octaray::glsl {

struct Compiled;

/// A compiled function with the inputs of one frame. Any number of threads may run it.
class Routine {
 public:
  Routine(std::shared_ptr<const Compiled> compiled, std::vector<std::uint32_t> frame)
      : compiled_(std::move(compiled)), frame_(std::move(frame)) {}

  /// Each packet has its inputs, and its outputs, in a row. Throws `SceneError` if a loop does not end, and
  /// `Cancelled`.
  void run(const float* inputs, float* outputs, int packets, const std::atomic<bool>* cancel = nullptr) const;

 private:
  std::shared_ptr<const Compiled> compiled_;
  std::vector<std::uint32_t> frame_;
};

/// What is wanted of a source.
struct Entry {
  enum class Kind {
    image,     ///< From a place in pixels to the linear colour that a browser would show.
    distance,  ///< From a point to a distance.
    material,  ///< From a point to the second part of the same function's result.
    color,     ///< From a point to a colour.
    pattern    ///< From a point and a normal to a colour and an alpha.
  };

  Kind kind = Kind::image;
  std::string function = "mainImage";
  /// For a colour: the distance function, which runs first and may leave it in a global.
  std::string after{};
};

/// Compiles for the kernels with this many lanes, unless the scene's cache holds the result. Throws
/// `SceneError`.
Routine compile(const Scene& scene, const GlslSource& source, const Entry& entry, int lanes);

/// How long the scene's cache has spent compiling so far.
double compile_seconds(const Scene& scene);

}  // namespace octaray::glsl
