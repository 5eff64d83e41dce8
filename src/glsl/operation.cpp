#include "glsl/operation.h"

#include <bit>
#include <cmath>

namespace octaray::glsl {
namespace {

float on_floats(Op op, float x, float y) {
  switch (op) {
    case Op::add: return x + y;
    case Op::subtract: return x - y;
    case Op::multiply: return x * y;
    case Op::divide: return x / y;
    case Op::min: return std::fmin(x, y);
    case Op::max: return std::fmax(x, y);
    case Op::negate: return -x;
    case Op::abs: return std::abs(x);
    case Op::floor: return std::floor(x);
    case Op::trunc: return std::trunc(x);
    case Op::round: return std::nearbyint(x);
    case Op::sqrt: return std::sqrt(x);
    // In doubles, the last bit does not depend on which CPU's routine the C library picks.
    case Op::fine_sin:
    case Op::sin: return static_cast<float>(std::sin(double{x}));
    case Op::fine_cos:
    case Op::cos: return static_cast<float>(std::cos(double{x}));
    case Op::acos: return static_cast<float>(std::acos(double{x}));
    case Op::atan2: return static_cast<float>(std::atan2(double{x}, double{y}));
    case Op::exp2: return static_cast<float>(std::exp2(double{x}));
    default: return static_cast<float>(std::log2(double{x}));
  }
}

bool holds(Op op, std::uint32_t a, std::uint32_t b) {
  switch (op) {
    case Op::less: return std::bit_cast<float>(a) < std::bit_cast<float>(b);
    case Op::less_equal: return std::bit_cast<float>(a) <= std::bit_cast<float>(b);
    case Op::equal: return std::bit_cast<float>(a) == std::bit_cast<float>(b);
    case Op::int_equal: return a == b;
    case Op::signed_less: return static_cast<std::int32_t>(a) < static_cast<std::int32_t>(b);
    default: return a < b;
  }
}

std::uint32_t truncated(float x, float highest) {
  return x >= -0x1p31F && x < highest ? static_cast<std::uint32_t>(static_cast<std::int64_t>(x)) : 1U << 31;
}

}  // namespace

int cost_of(Op op) {
  if (op <= Op::result) return 0;
  switch (op) {
    case Op::divide:
    case Op::sqrt: return 6;
    case Op::sin:
    case Op::cos:
    case Op::exp2:
    case Op::log2:
    case Op::acos: return 14;
    case Op::fine_sin:
    case Op::fine_cos:
    case Op::atan2:
    case Op::signed_divide:
    case Op::unsigned_divide:
    case Op::look_up:
    case Op::texel: return 24;
    default: return 1;
  }
}

std::uint32_t evaluate(Op op, const std::array<std::uint32_t, 3>& operands) {
  const auto [a, b, c] = operands;
  const auto x = std::bit_cast<float>(a);
  if (op <= Op::log2) return std::bit_cast<std::uint32_t>(on_floats(op, x, std::bit_cast<float>(b)));
  if (compares(op)) return holds(op, a, b) ? all_ones : 0;
  const std::int64_t signed_a = static_cast<std::int32_t>(a);
  switch (op) {
    case Op::int_add: return a + b;
    case Op::int_subtract: return a - b;
    case Op::int_multiply: return a * b;
    case Op::signed_divide:
      return b == 0 ? 0 : static_cast<std::uint32_t>(signed_a / static_cast<std::int32_t>(b));
    case Op::unsigned_divide: return b == 0 ? 0 : a / b;
    case Op::shift_left: return a << (b & 31);
    case Op::shift_right: return a >> (b & 31);
    case Op::shift_signed: return static_cast<std::uint32_t>(signed_a >> (b & 31));
    case Op::bit_and: return a & b;
    case Op::bit_or: return a | b;
    case Op::bit_xor: return a ^ b;
    case Op::from_signed: return std::bit_cast<std::uint32_t>(static_cast<float>(signed_a));
    case Op::from_unsigned: return std::bit_cast<std::uint32_t>(static_cast<float>(a));
    case Op::to_signed: return truncated(x, 0x1p31F);
    case Op::to_unsigned: return truncated(x, 0x1p32F);
    default: return a != 0 ? b : c;
  }
}

}  // namespace octaray::glsl
