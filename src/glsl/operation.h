#pragma once

#include <array>
#include <cstdint>

namespace octaray::glsl {

/// Every value is 32 bits, which each operation reads in its own way. A flag is all ones or all zeros.
enum class Op : std::uint8_t {
  constant,
  uniform,
  input,
  refusal,  ///< Stands for something unsupported, which is an error if it is needed.
  carried,  ///< Around a loop: its first operand, then its second.
  result,   ///< Of a block: one operand for each exit.
  load,

  add,
  subtract,
  multiply,
  divide,  ///< If the divisor is the same in every call, a third operand is its reciprocal.
  min,
  max,
  negate,
  abs,
  floor,
  trunc,
  round,
  sqrt,
  sin,
  cos,
  fine_sin,  ///< For hashes, which magnify the last bit.
  fine_cos,
  acos,
  atan2,
  exp2,
  log2,

  less,
  less_equal,
  equal,
  int_equal,
  signed_less,
  unsigned_less,

  int_add,
  int_subtract,
  int_multiply,
  signed_divide,
  unsigned_divide,
  shift_left,
  shift_right,
  shift_signed,
  bit_and,
  bit_or,
  bit_xor,
  from_signed,
  from_unsigned,
  to_signed,
  to_unsigned,

  select,
  table,  ///< Lays its operands out for `look_up`.
  look_up,
  texel,
  across,  ///< The difference between the columns of a square of four pixels.
  down,    ///< That between its rows.
};

constexpr bool compares(Op op) { return op >= Op::less && op <= Op::unsigned_less; }
constexpr bool is_bitwise(Op op) { return op >= Op::bit_and && op <= Op::bit_xor; }
/// Whether it stays where it was written. All others move to wherever they cost least.
constexpr bool is_pinned(Op op) { return op >= Op::carried && op <= Op::load; }

inline constexpr std::uint32_t all_ones = ~0U;

/// In about the time of one addition.
int cost_of(Op op);

/// For the operations from `add` to `select`.
std::uint32_t evaluate(Op op, const std::array<std::uint32_t, 3>& operands);

}  // namespace octaray::glsl
