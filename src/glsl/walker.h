#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "glsl/graph.h"
#include "glsl/routine.h"

namespace octaray::glsl {

/// What a walk computes with. A value is a number's bits, or anything else that stands for one.
class Algebra {
 public:
  using Value = std::uint32_t;

  virtual ~Algebra() = default;
  virtual Value constant(std::uint32_t bits, bool is_flag) = 0;
  [[nodiscard]] virtual std::optional<std::uint32_t> known(Value value) const = 0;
  /// For `load`, the operand is an address. For `look_up`, they are an index that is not known and the
  /// entries.
  virtual Value compute(Op op, std::span<const Value> operands, std::uint32_t immediate) = 0;
  virtual void store(Value address, Value value) = 0;

  bool wants_to_stop = false;
};

/// Goes through a routine's statements without native code, for one call. Where a condition is not known it
/// takes both ways, and selects between their values. Returns the outputs, or nothing if it is stopped or
/// needs more operations.
std::optional<std::vector<Algebra::Value>> walk(const Routine& routine, Algebra& algebra,
                                                std::size_t most_operations);

}  // namespace octaray::glsl
