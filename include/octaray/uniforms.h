#pragma once

#include <string>
#include <vector>

#include "octaray/scene.h"

namespace octaray {

/// A number or a vector that the scene's shader, or one of its GLSL shapes, declares as a `uniform`.
struct Uniform {
  enum class Kind { real, whole, flag };

  std::string name;
  Kind kind = Kind::real;
  Numbers value{};  ///< From the scene's `uniforms`, or else from the declaration.
  bool operator==(const Uniform&) const = default;
};

/// Each name once. Throws `SceneError` for GLSL that does not compile.
std::vector<Uniform> uniforms_of(const Scene& scene);

/// Sets it wherever it is declared, in place of any keyframes.
void set_uniform(Scene& scene, const std::string& name, const Numbers& value);

}  // namespace octaray
