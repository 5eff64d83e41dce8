#pragma once

#include <atomic>

#include "glsl/assembler.h"
#include "glsl/channel.h"
#include "glsl/plan.h"

namespace octaray::glsl {

/// Inputs and outputs go register by register, each with all its values in a row. It returns 0 or, if it is
/// cancelled or has looped for too long, the line of the loop that it was in.
using NativeFunction = int(const float* inputs, float* outputs, const std::uint32_t* frame, float* memory,
                           const std::atomic<bool>* cancel);
inline constexpr std::size_t native_parameters = 5;

/// Writes a `NativeFunction`, in which masks say which lanes each statement applies to.
void emit(const Code& code, const Plan& plan, const Channels& channels, std::int64_t most_operations,
          Assembler& assembler);

}  // namespace octaray::glsl
