#include <limits>

#include "glsl/builtins.h"

namespace octaray::glsl {
namespace {

std::optional<Op> same_operation(spv::Op op) {
  switch (op) {
    case spv::OpFNegate: return Op::negate;
    case spv::OpFAdd: return Op::add;
    case spv::OpFSub: return Op::subtract;
    case spv::OpFMul:
    case spv::OpVectorTimesScalar:
    case spv::OpMatrixTimesScalar: return Op::multiply;
    case spv::OpFDiv: return Op::divide;
    case spv::OpIAdd: return Op::int_add;
    case spv::OpISub: return Op::int_subtract;
    case spv::OpIMul: return Op::int_multiply;
    case spv::OpSDiv: return Op::signed_divide;
    case spv::OpUDiv: return Op::unsigned_divide;
    case spv::OpShiftLeftLogical: return Op::shift_left;
    case spv::OpShiftRightLogical: return Op::shift_right;
    case spv::OpShiftRightArithmetic: return Op::shift_signed;
    case spv::OpBitwiseAnd:
    case spv::OpLogicalAnd: return Op::bit_and;
    case spv::OpBitwiseOr:
    case spv::OpLogicalOr: return Op::bit_or;
    case spv::OpBitwiseXor:
    case spv::OpLogicalNotEqual: return Op::bit_xor;
    case spv::OpConvertSToF: return Op::from_signed;
    case spv::OpConvertUToF: return Op::from_unsigned;
    case spv::OpConvertFToS: return Op::to_signed;
    case spv::OpConvertFToU: return Op::to_unsigned;
    case spv::OpFOrdLessThan: return Op::less;
    case spv::OpFOrdLessThanEqual: return Op::less_equal;
    case spv::OpFOrdEqual: return Op::equal;
    case spv::OpIEqual: return Op::int_equal;
    case spv::OpSLessThan: return Op::signed_less;
    case spv::OpULessThan: return Op::unsigned_less;
    case spv::OpDPdx: return Op::across;
    default: return {};
  }
}

Term remainder(Op divide, Term a, Term b) {
  return apply(Op::int_subtract, a, apply(Op::int_multiply, apply(divide, a, b), b));
}

std::optional<Term> on_components(spv::Op op, Term a, Term b, Term c) {
  switch (op) {
    case spv::OpBitcast:
    case spv::OpCopyObject: return a;
    case spv::OpSelect: return select(a, b, c);
    case spv::OpFMod: return a - b * floor(a / b);
    // GLSL leaves negative operands open, and browsers give the remainder that C does.
    case spv::OpSMod: return remainder(Op::signed_divide, a, b);
    case spv::OpUMod: return remainder(Op::unsigned_divide, a, b);
    case spv::OpSNegate: return apply(Op::int_subtract, 0U, a);
    case spv::OpNot: return apply(Op::bit_xor, a, all_ones);
    case spv::OpLogicalNot: return !a;
    case spv::OpLogicalEqual: return !apply(Op::bit_xor, a, b);
    case spv::OpFOrdGreaterThan: return b < a;
    case spv::OpFOrdGreaterThanEqual: return apply(Op::less_equal, b, a);
    case spv::OpFOrdNotEqual:
    case spv::OpFUnordNotEqual: return !apply(Op::equal, a, b);
    case spv::OpINotEqual: return !apply(Op::int_equal, a, b);
    case spv::OpSGreaterThan: return apply(Op::signed_less, b, a);
    case spv::OpUGreaterThan: return apply(Op::unsigned_less, b, a);
    case spv::OpSLessThanEqual: return !apply(Op::signed_less, b, a);
    case spv::OpULessThanEqual: return !apply(Op::unsigned_less, b, a);
    case spv::OpSGreaterThanEqual: return !apply(Op::signed_less, a, b);
    case spv::OpUGreaterThanEqual: return !apply(Op::unsigned_less, a, b);
    case spv::OpIsNan: return !apply(Op::equal, a, a);
    case spv::OpIsInf: return apply(Op::equal, abs(a), std::numeric_limits<float>::infinity());
    // Rows are numbered downwards, and y upwards.
    case spv::OpDPdy: return -apply(Op::down, a);
    case spv::OpFwidth: return abs(apply(Op::across, a)) + abs(apply(Op::down, a));
    default: return {};
  }
}

Terms product(const Terms& a, const Terms& b, std::size_t inner) {
  const std::size_t rows = a.size() / inner;
  Terms result;
  for (std::size_t column = 0; column < b.size(); column += inner) {
    for (std::size_t row = 0; row < rows; ++row) {
      Term sum = a[row] * b[column];
      for (std::size_t k = 1; k < inner; ++k) sum = sum + a[k * rows + row] * b[column + k];
      result.push_back(sum);
    }
  }
  return result;
}

Terms transposed(const Terms& matrix, std::size_t columns) {
  const std::size_t rows = matrix.size() / columns;
  Terms result;
  for (std::size_t i = 0; i < matrix.size(); ++i) result.push_back(matrix[i % columns * rows + i / columns]);
  return result;
}

Term folded(Op op, const Terms& flags) {
  Term all = flags[0];
  for (std::size_t i = 1; i < flags.size(); ++i) all = apply(op, all, flags[i]);
  return all;
}

}  // namespace

/// Hashes show every rounding, so the sum runs in the order that Mesa's does.
Term dot(const Terms& a, const Terms& b) {
  Term sum = a.back() * b.back();
  for (std::size_t i = a.size() - 1; i-- > 0;) sum = sum + a[i] * b[i];
  return sum;
}

std::optional<Terms> apply_operator(spv::Op op, const std::vector<Terms>& operands, std::size_t rows) {
  const Terms& a = operands.front();
  const Terms& b = operands.back();
  switch (op) {
    case spv::OpDot: return Terms{dot(a, b)};
    case spv::OpAny: return Terms{folded(Op::bit_or, a)};
    case spv::OpAll: return Terms{folded(Op::bit_and, a)};
    case spv::OpMatrixTimesVector: return product(a, b, b.size());
    case spv::OpVectorTimesMatrix: return product(a, b, a.size());
    case spv::OpMatrixTimesMatrix: return product(a, b, a.size() / rows);
    case spv::OpOuterProduct: return product(a, b, 1);
    case spv::OpTranspose: return transposed(a, rows);
    default: break;
  }
  const std::optional<Op> same = same_operation(op);
  const Terms result = each_component(operands, [&](Term x, Term y, Term z) -> std::optional<Term> {
    if (!same) return on_components(op, x, y, z);
    return operands.size() == 1 ? apply(*same, x) : apply(*same, x, y);
  });
  return result.empty() ? std::nullopt : std::optional(result);
}

}  // namespace octaray::glsl
