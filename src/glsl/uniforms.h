#pragma once

#include <map>
#include <string>
#include <vector>

#include "glsl/channel.h"
#include "glsl/spirv.h"
#include "octaray/uniforms.h"

/// Shadertoy's inputs. They are not compiled in, so that one compilation serves every frame and size.
namespace octaray::glsl {

using Uniforms = std::vector<std::uint32_t>;

Uniforms uniforms_for(const Scene& scene, const GlslSource& source);

/// The numbers and vectors that it declares as uniforms.
std::vector<Uniform> uniforms_in(const Module& module);

/// What a source's globals can read.
struct Inputs {
  Channels channels;
  std::map<std::string, std::size_t>
      stated;  ///< The scene's `uniforms`, each with how many numbers it gives.

  /// What the global of this name holds, or nothing if it is not an input.
  [[nodiscard]] Terms value_of(const std::string& name, Graph& graph) const;
};

}  // namespace octaray::glsl
