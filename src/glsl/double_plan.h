#pragma once

#include <cstdint>
#include <vector>

#include "glsl/plan.h"

namespace octaray::glsl {

/// What it takes to run code in doubles. The graph has no types, so a node may be held in two forms: as a
/// number, and as the 32 bits that whole numbers, flags and bit casts see.
class DoublePlan {
 public:
  struct Use {
    std::uint32_t slot = 0;  ///< A table has one for each entry, and a carried node a spare after its own.
    bool as_number = false;
    bool as_word = false;
    /// It is part of a hash of whole numbers, which must round as floats do to give the same shape.
    bool is_hash = false;
  };

  DoublePlan(const Code& code, const Plan& plan);

  [[nodiscard]] const Use& use(Id id) const { return uses_[id]; }
  /// The code's own memory is in the first of them.
  [[nodiscard]] std::uint32_t slots() const { return slots_; }

 private:
  void want(Id id, bool Use::* form);
  void find_forms(const Plan& plan);
  void find_hashes(const Plan& plan);

  const Code& code_;
  std::vector<Use> uses_;
  std::uint32_t slots_;
};

/// Whether it computes with its operands as numbers, and not as bits.
constexpr bool reads_numbers(Op op) {
  return (op >= Op::add && op <= Op::equal) || op == Op::to_signed || op == Op::to_unsigned;
}

/// The double that a float in the code most likely stands for: a short decimal, or a constant such as pi.
double as_written(float constant);

}  // namespace octaray::glsl
