#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "glsl/formula.h"

namespace octaray::glsl {

/// A clause that need not be computed where it loses to others, and nor need all that only it uses.
struct Guard {
  std::uint32_t clause;
  float stand_in;  ///< Its value then, which must lose too.
};

/// For each clause, the nearest that all of its uses lead through. The result has itself.
std::vector<std::uint32_t> dominators_of(const Formula& formula);

/// It takes a point and a word, with a bit for each guard whose clause is needed there.
Code guarded_code(const Formula& formula, std::span<const Guard> guards);

}  // namespace octaray::glsl
