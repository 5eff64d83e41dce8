#pragma once

#include <cstdint>
#include <vector>

#include "glsl/word_lines.h"

/// The calls to glslang. Both throw `SceneError`.
namespace octaray::glsl {

WordLines preprocess(const Source& source);

/// It keeps the functions that nothing calls.
std::vector<std::uint32_t> to_spirv(const Source& source, const WordLines& words);

}  // namespace octaray::glsl
