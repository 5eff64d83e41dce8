#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "glsl/operation.h"
#include "glsl/routine.h"

namespace octaray::glsl {

/// One operation of a formula.
struct Clause {
  Op op = Op::constant;
  bool is_flag = false;
  /// Whether it is `mix` of its operands. Taken apart, that would not be seen to lie between the first two.
  bool is_blend = false;
  std::uint32_t immediate = 0;
  std::vector<std::uint32_t> operands{};
  /// Its limits whatever the operands are, which `fract` and `mod` have.
  float least = -std::numeric_limits<float>::infinity();
  float most = std::numeric_limits<float>::infinity();
};

/// A function at one frame, with its loops unrolled and its branches turned into selections. Each clause
/// comes after its operands, and the last is the result.
using Formula = std::vector<Clause>;

/// Nothing if it would be too long, or needs memory.
std::optional<Formula> formula_of(const Routine& routine);

/// In about the time of one addition.
int cost_of(const Clause& clause);

}  // namespace octaray::glsl
