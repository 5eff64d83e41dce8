#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace octaray::glsl {

/// Runs glslang, and keeps the functions that nothing calls. Throws `Refusal`.
std::vector<std::uint32_t> to_spirv(const std::string& text);

/// Gives a zero to each local number, vector or matrix that is declared without a value. WebGL does, each
/// time the declaration is reached, and SPIR-V does not say where that was. The text is preprocessed.
std::string with_locals_zeroed(const std::string& text);

}  // namespace octaray::glsl
