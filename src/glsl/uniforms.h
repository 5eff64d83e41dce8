#pragma once

#include <string>
#include <vector>

#include "glsl/channel.h"
#include "octaray/scene.h"

/// Shadertoy's inputs. They are not compiled in, so that one compilation serves every frame and size.
namespace octaray::glsl {

using Uniforms = std::vector<std::uint32_t>;

Uniforms uniforms_for(const Scene& scene, const GlslSource& source);

/// What the global of this name holds, or nothing if it is not an input.
Terms shadertoy_input(const std::string& name, const Channels& channels, Graph& graph);

}  // namespace octaray::glsl
