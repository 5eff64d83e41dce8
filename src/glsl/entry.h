#pragma once

#include "glsl/channel.h"
#include "glsl/plan.h"
#include "glsl/routine.h"
#include "glsl/spirv.h"

namespace octaray::glsl {

/// Throws `Refusal`.
Code code_for(const Entry& entry, const Module& module, const Channels& channels);

}  // namespace octaray::glsl
