#include "glsl/arithmetic.h"

#include <limits>
#include <numbers>

namespace octaray::glsl {
namespace {

constexpr float pi = std::numbers::pi_v<float>;
constexpr float infinity = std::numeric_limits<float>::infinity();
constexpr std::uint32_t sign_bit = 1U << 31;
/// Adding this rounds a small number to a whole one, which then stands in the lowest bits.
constexpr float rounder = 0x1.8p23F;

Wide lift(const Wide& /*like*/, const Wide& x) { return x; }
Wide lift(const Wide& like, float x) { return like.assembler->constant(x); }
Wide lift(const Wide& like, std::uint32_t x) { return like.assembler->constant(x); }

Wide operator+(const Wide& a, const auto& b) { return a.assembler->on_floats(LLVMFAdd, a, lift(a, b)); }
Wide operator-(const Wide& a, const auto& b) { return a.assembler->on_floats(LLVMFSub, a, lift(a, b)); }
Wide operator*(const Wide& a, const auto& b) { return a.assembler->on_floats(LLVMFMul, a, lift(a, b)); }
Wide operator/(const Wide& a, const auto& b) { return a.assembler->on_floats(LLVMFDiv, a, lift(a, b)); }
Wide operator<(const Wide& a, const auto& b) { return a.assembler->compare(LLVMRealOLT, a, lift(a, b)); }
Wide operator>(const Wide& a, const auto& b) { return lift(a, b) < a; }
Wide on_words(LLVMOpcode op, const Wide& a, const auto& b) {
  return a.assembler->on_words(op, a, lift(a, b));
}
Wide operator&(const Wide& a, const auto& b) { return on_words(LLVMAnd, a, b); }
Wide operator^(const Wide& a, const auto& b) { return on_words(LLVMXor, a, b); }
Wide operator<<(const Wide& a, const auto& b) { return on_words(LLVMShl, a, b); }
Wide operator-(const Wide& x) {
  return x.assembler->each({x}, [&](std::size_t i) { return LLVMBuildFNeg(x.assembler->builder, x[i], ""); });
}
Wide select(const Wide& condition, const auto& yes, const auto& no) {
  return condition.assembler->select(condition, lift(condition, yes), lift(condition, no));
}
Wide fused(const Wide& a, const auto& b, const auto& c) { return multiply_add(a, lift(a, b), lift(a, c)); }
Wide unary(const char* intrinsic, const Wide& x) { return x.assembler->intrinsic(intrinsic, {x}); }
Wide abs(const Wide& x) { return unary("fabs", x); }
/// One instruction each, which lets NaN through.
Wide at_most(const Wide& x, const auto& limit) { return select(x > limit, limit, x); }
Wide at_least(const Wide& x, const auto& limit) { return select(x < limit, limit, x); }

/// The coefficients start with the constant term. All those below are minimax fits.
Wide polynomial(const Wide& x, std::initializer_list<float> coefficients) {
  auto next = std::rbegin(coefficients);
  Wide sum = lift(x, *next);
  while (++next != std::rend(coefficients)) sum = fused(sum, x, *next);
  return sum;
}

/// As on a GPU, NaN gives the other operand.
Wide extreme(bool is_max, const Wide& a, const Wide& b) {
  Assembler& code = *a.assembler;
  if (code.isa == Isa::neon) return extreme_or_second(is_max, a, b);
  if (code.isa != Isa::avx512)
    return select(code.compare(LLVMRealUNO, b, b), a, extreme_or_second(is_max, a, b));
  return code.each({a, b}, [&](std::size_t i) {
    constexpr int own_sign = 4;
    constexpr int usual_rounding = 4;
    return code.call("llvm.x86.avx512.mask.range.ps.512", code.floats,
                     {a[i], b[i], code.integer(own_sign + (is_max ? 1 : 0)), a[i], code.integer(-1, 16),
                      code.integer(usual_rounding)});
  });
}

/// Within 2e-7. The angle is reduced by half turns, with pi in parts whose products are exact.
Wide sine(const Wide& x, bool is_cosine) {
  const Wide shifted = is_cosine ? fused(x, 1 / pi, 0.5F) + rounder : fused(x, 1 / pi, rounder);
  const Wide halves = is_cosine ? shifted - rounder - 0.5F : shifted - rounder;
  Wide r = x;
  using Parts = std::vector<float>;
  for (const float part : x.assembler->isa == Isa::sse42 ? Parts{3.140625F, 9.67502594e-4F, 1.50995799e-7F}
                                                         : Parts{pi, -8.74227766e-8F}) {
    r = fused(halves, -part, r);
  }
  // Beyond 1e7 the reduction fails, and the result must still be small.
  r = at_most(at_least(r, -2.0F), 2.0F) ^ shifted << 31U;
  const Wide rr = r * r;
  return fused(r * rr, polynomial(rr, {-0.166666569F, 0.00833301353F, -0.000198063423F, 2.59944853e-06F}), r);
}

/// Moshier's method from Cephes, with his coefficients. Mesa uses it too, so hashes give the same pattern.
Wide fine_sine(const Wide& x, bool is_cosine) {
  Assembler& code = *x.assembler;
  const Wide octant = on_words(LLVMAdd, code.convert(LLVMFPToSI, abs(x) * (4 / pi)), 1U) & ~1U;
  Wide r = abs(x);
  for (const float part : {0.78515625F, 2.4187564849853515625e-4F, 3.77489497744594108e-8F})
    r = fused(code.convert(LLVMSIToFP, octant), -part, r);
  const Wide rr = r * r;
  const Wide odd = fused(polynomial(rr, {-1.6666654611e-1F, 8.3321608736e-3F, -1.9515295891e-4F}) * rr, r, r);
  const Wide even =
      fused(
          rr, -0.5F,
          polynomial(rr, {4.166664568298827e-2F, -1.388731625493765e-3F, 2.443315711809948e-5F}) * rr * rr) +
      1.0F;
  const Wide turned = is_cosine ? on_words(LLVMAdd, octant, 2U) : octant;
  const Wide value = select(code.compare(LLVMIntSLT, turned << 30U, lift(x, 0U)), even, odd);
  const Wide sign = (is_cosine ? turned << 29U : turned << 29U ^ x) & sign_bit;
  return at_most(at_least(value, -1.0F), 1.0F) ^ sign;
}

Wide exp2(const Wide& x) {
  const Wide held = at_most(at_least(x, -127.0F), 128.0F);
  const Wide biased = held + (rounder + 127);
  const Wide rest = held - (biased - (rounder + 127));
  return polynomial(rest, {1, 0.693146978F, 0.240222421F, 0.0555073374F, 0.00967151247F, 0.00132647269F}) *
         (biased << 23U);
}

Wide log2(const Wide& x) {
  // The mantissa is taken to lie between the roots of a half and of two.
  const Wide exponent = on_words(LLVMAShr, on_words(LLVMSub, x, std::numbers::sqrt2_v<float> / 2), 23U);
  const Wide t = on_words(LLVMSub, x, exponent << 23U) - 1.0F;
  const Wide value = fused(t,
                           polynomial(t, {1.44269477F, -0.721357149F, 0.480939444F, -0.360087218F,
                                          0.28670747F, -0.250069026F, 0.23689026F, -0.145744373F}),
                           x.assembler->convert(LLVMSIToFP, exponent));
  const Wide at_zero = select(x.assembler->compare(LLVMRealOEQ, x, lift(x, 0.0F)), -infinity, all_ones);
  return select(x > 0.0F, value, at_zero);
}

Wide atan2(const Wide& y, const Wide& x) {
  const Wide is_steep = abs(y) > abs(x);
  const Wide t = at_most(abs(y), abs(x)) / at_least(at_least(abs(y), abs(x)), 1e-37F);
  const Wide tt = t * t;
  const Wide octant = fused(t * tt,
                            polynomial(tt, {-0.333253948F, 0.198618569F, -0.133988043F, 0.0821678527F,
                                            -0.0355199642F, 0.00737403381F}),
                            t);
  const Wide quadrant = select(is_steep, lift(x, pi / 2) - octant, octant);
  return select(x < 0.0F, lift(x, pi) - quadrant, quadrant) ^ (y & sign_bit);
}

Wide acos(const Wide& x) {
  const Wide angle = unary("sqrt", lift(x, 1.0F) - abs(x)) *
                     polynomial(abs(x), {pi / 2, -0.214593864F, 0.088859127F, -0.0492773587F, 0.0278919078F,
                                         -0.0120999379F, 0.00263844896F});
  return select(x < 0.0F, lift(x, pi) - angle, angle);
}

/// Doubles hold the quotient of any two words exactly enough, and never trap.
Wide quotient(bool is_signed, const Wide& a, const Wide& b) {
  Assembler& code = *a.assembler;
  const bool is_plain = LLVMIsConstant(b[0]) != 0 && LLVMConstIntGetSExtValue(code.lane(b[0], 0)) > 0;
  if (is_plain) return on_words(is_signed ? LLVMSDiv : LLVMUDiv, a, b);
  LLVMTypeRef doubles = LLVMVectorType(LLVMDoubleTypeInContext(code.context), code.lanes);
  const Wide whole = code.each({a, b}, [&](std::size_t i) {
    const auto widened = [&](const Wide& x) {
      return LLVMBuildCast(code.builder, is_signed ? LLVMSIToFP : LLVMUIToFP, code.cast(x[i], code.words),
                           doubles, "");
    };
    LLVMValueRef exact = LLVMBuildFDiv(code.builder, widened(a), widened(b), "");
    LLVMValueRef cut =
        LLVMBuildCast(code.builder, is_signed ? LLVMFPToSI : LLVMFPToUI, exact, code.words, "");
    return code.cast(LLVMBuildFreeze(code.builder, cut, ""), code.floats);
  });
  return select(code.compare(LLVMIntEQ, b, lift(b, 0U)), 0U, whole);
}

/// Negative numbers wrap around, which hashes rely on.
Wide to_unsigned(const Wide& x) {
  const Wide is_small = x < 0x1p31F;
  return x.assembler->convert(LLVMFPToSI, select(is_small, x, x - 0x1p32F));
}

/// Each four lanes are a square of pixels, row by row.
Wide difference_in_square(const Wide& x, unsigned bit) {
  return x.assembler->shuffle(x, [=](unsigned lane) { return lane | bit; }) -
         x.assembler->shuffle(x, [=](unsigned lane) { return lane & ~bit; });
}

}  // namespace

Wide extreme_or_second(bool is_max, const Wide& a, const Wide& b) {
  if (a.assembler->isa == Isa::neon) return a.assembler->intrinsic(is_max ? "maxnum" : "minnum", {a, b});
  return select(is_max ? a > b : a < b, a, b);
}

Wide multiply_add(const Wide& a, const Wide& b, const Wide& c) {
  return a.assembler->isa == Isa::sse42 ? a * b + c : a.assembler->intrinsic("fma", {a, b, c});
}

Wide compute(Op op, const std::vector<Wide>& operands) {
  const Wide& a = operands.front();
  const Wide& b = operands.back();
  Assembler& code = *a.assembler;
  switch (op) {
    case Op::add: return a + b;
    case Op::subtract: return a - b;
    case Op::multiply: return a * b;
    case Op::divide: return a / b;
    case Op::min: return extreme(false, a, b);
    case Op::max: return extreme(true, a, b);
    case Op::negate: return -a;
    case Op::abs: return abs(a);
    case Op::floor: return unary("floor", a);
    case Op::trunc: return unary("trunc", a);
    case Op::round: return unary("nearbyint", a);
    case Op::sqrt: return unary("sqrt", a);
    case Op::sin: return sine(a, false);
    case Op::cos: return sine(a, true);
    case Op::fine_sin: return fine_sine(a, false);
    case Op::fine_cos: return fine_sine(a, true);
    case Op::acos: return acos(a);
    case Op::atan2: return atan2(a, b);
    case Op::exp2: return exp2(a);
    case Op::log2: return log2(a);
    case Op::less: return a < b;
    case Op::less_equal: return code.compare(LLVMRealOLE, a, b);
    case Op::equal: return code.compare(LLVMRealOEQ, a, b);
    case Op::int_equal: return code.compare(LLVMIntEQ, a, b);
    case Op::signed_less: return code.compare(LLVMIntSLT, a, b);
    case Op::unsigned_less: return code.compare(LLVMIntULT, a, b);
    case Op::int_add: return on_words(LLVMAdd, a, b);
    case Op::int_subtract: return on_words(LLVMSub, a, b);
    case Op::int_multiply: return on_words(LLVMMul, a, b);
    case Op::signed_divide: return quotient(true, a, b);
    case Op::unsigned_divide: return quotient(false, a, b);
    case Op::shift_left: return a << (b & 31U);
    case Op::shift_right: return on_words(LLVMLShr, a, b & 31U);
    case Op::shift_signed: return on_words(LLVMAShr, a, b & 31U);
    case Op::bit_and: return a & b;
    case Op::bit_or: return on_words(LLVMOr, a, b);
    case Op::bit_xor: return a ^ b;
    case Op::from_signed: return code.convert(LLVMSIToFP, a);
    case Op::from_unsigned: return code.convert(LLVMUIToFP, a);
    case Op::to_signed: return code.convert(LLVMFPToSI, a);
    case Op::to_unsigned: return to_unsigned(a);
    case Op::across: return difference_in_square(a, 1);
    case Op::down: return difference_in_square(a, 2);
    default: return code.select(a, operands[1], b);
  }
}

}  // namespace octaray::glsl
