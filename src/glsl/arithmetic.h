#pragma once

#include "glsl/assembler.h"
#include "glsl/operation.h"

namespace octaray::glsl {

/// Writes the instructions of an operation from `add` to `select`, or of a derivative.
Wide compute(Op op, const std::vector<Wide>& operands);

/// The greater or the lesser, if neither is NaN or only `a` is.
Wide extreme_or_second(bool is_max, const Wide& a, const Wide& b);

/// With one rounding where the CPU can.
Wide multiply_add(const Wide& a, const Wide& b, const Wide& c);

}  // namespace octaray::glsl
