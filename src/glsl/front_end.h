#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace octaray::glsl {

/// Runs glslang, and keeps the functions that nothing calls. Throws `Refusal`.
std::vector<std::uint32_t> to_spirv(const std::string& text);

}  // namespace octaray::glsl
