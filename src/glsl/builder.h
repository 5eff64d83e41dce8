#pragma once

#include <memory>
#include <string>
#include <vector>

#include "glsl/inliner.h"
#include "glsl/plan.h"
#include "glsl/uniforms.h"

namespace octaray::glsl {

/// As glslang writes it after the function's name.
inline constexpr const char* image_signature = "mainImage(vf4;vf2;";

/// 0 if there is none.
SpirvId function_called(const Module& module, const std::string& signature);
/// The names of the functions whose signatures hold `part`.
std::vector<std::string> functions_with(const Module& module, const std::string& part);

/// What every kind of entry needs to turn a module's functions into `Code`.
struct Builder {
  const Module& module;
  const Inputs& inputs;
  Code code{};

  /// Declares so many numbers for each call.
  Terms call_inputs(std::uint32_t count);
  /// With the globals set.
  std::unique_ptr<Inliner> start(const Terms& pixel);
  Code finish(Inliner& inliner, const Terms& outputs);
};

}  // namespace octaray::glsl
