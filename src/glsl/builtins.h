#pragma once

#include <optional>
#include <vector>

#include "glsl/spirv.h"
#include "glsl/term.h"

/// GLSL's operators and functions, as formulas on single numbers. Each gives nothing if it is unsupported.
namespace octaray::glsl {

/// `rows` is that of the result, if it is a matrix.
std::optional<Terms> apply_operator(spv::Op op, const std::vector<Terms>& operands, std::size_t rows);

/// `function` is a number from the set GLSL.std.450.
std::optional<Terms> apply_function(std::uint32_t function, const std::vector<Terms>& arguments);

/// Calls `formula` with each component of all the operands. One with a single component serves for all.
Terms each_component(const std::vector<Terms>& operands, auto formula) {
  Terms result;
  std::size_t size = 0;
  for (const Terms& operand : operands) size = std::max(size, operand.size());
  for (std::size_t i = 0; i < size; ++i) {
    const auto at = [&](std::size_t k) {
      const Terms& operand = operands[std::min(k, operands.size() - 1)];
      return operand[std::min(i, operand.size() - 1)];
    };
    const std::optional<Term> component = formula(at(0), at(1), at(2));
    if (!component) return {};
    result.push_back(*component);
  }
  return result;
}

Term dot(const Terms& a, const Terms& b);
Term power(Term base, Term exponent);
/// An integer, held between two signed ones.
Term signed_clamp(Term x, Term low, Term high);

}  // namespace octaray::glsl
