#include <spirv/unified1/GLSL.std.450.h>

#include <cmath>
#include <numbers>

#include "glsl/builtins.h"

namespace octaray::glsl {
namespace {

constexpr float degree = std::numbers::pi_v<float> / 180;

Term exp(Term x) { return exp2(x * std::numbers::log2e_v<float>); }
Term log(Term x) { return log2(x) * std::numbers::ln2_v<float>; }
Term sign(Term x) { return select(x > 0.0F, 1.0F, select(x < 0.0F, -1.0F, 0.0F)); }
Term least(Op less, Term a, Term b) { return select(apply(less, b, a), b, a); }
Term greatest(Op less, Term a, Term b) { return select(apply(less, a, b), b, a); }

Term tanh(Term x) {
  const Term growth = exp(2.0F * min(x, 10.0F));
  return (growth - 1.0F) / (growth + 1.0F);
}

/// With its edges reversed it falls instead of rising, which shaders rely on.
Term smoothstep(Term from, Term to, Term x) {
  const Term t = clamped((x - from) / (to - from), 0.0F, 1.0F);
  return t * (t * (3.0F - 2.0F * t));
}

std::optional<Term> on_components(std::uint32_t function, Term x, Term y, Term z) {
  switch (function) {
    case GLSLstd450Round:
    case GLSLstd450RoundEven: return apply(Op::round, x);
    case GLSLstd450Trunc: return apply(Op::trunc, x);
    case GLSLstd450Floor: return floor(x);
    case GLSLstd450Ceil: return -floor(-x);
    case GLSLstd450Fract: return x - floor(x);
    case GLSLstd450FAbs: return abs(x);
    case GLSLstd450FSign: return sign(x);
    case GLSLstd450Radians: return x * degree;
    case GLSLstd450Degrees: return x * (1 / degree);
    case GLSLstd450Sin: return apply(Op::sin, x);
    case GLSLstd450Cos: return apply(Op::cos, x);
    case GLSLstd450Tan: return apply(Op::sin, x) / apply(Op::cos, x);
    case GLSLstd450Asin: return apply(Op::atan2, x, sqrt((1.0F - x) * (1.0F + x)));
    case GLSLstd450Acos: return apply(Op::acos, x);
    case GLSLstd450Atan: return apply(Op::atan2, x, 1.0F);
    case GLSLstd450Atan2: return apply(Op::atan2, x, y);
    case GLSLstd450Sinh: return 0.5F * (exp(x) - exp(-x));
    case GLSLstd450Cosh: return 0.5F * (exp(x) + exp(-x));
    case GLSLstd450Tanh: return tanh(x);
    case GLSLstd450Asinh: return sign(x) * log(abs(x) + sqrt(x * x + 1.0F));
    case GLSLstd450Acosh: return log(x + sqrt(x * x - 1.0F));
    case GLSLstd450Atanh: return 0.5F * log((1.0F + x) / (1.0F - x));
    case GLSLstd450Pow: return power(x, y);
    case GLSLstd450Exp: return exp(x);
    case GLSLstd450Log: return log(x);
    case GLSLstd450Exp2: return exp2(x);
    case GLSLstd450Log2: return log2(x);
    case GLSLstd450Sqrt: return sqrt(x);
    case GLSLstd450InverseSqrt: return 1.0F / sqrt(x);
    case GLSLstd450FMin: return min(x, y);
    case GLSLstd450FMax: return max(x, y);
    case GLSLstd450FClamp: return clamped(x, y, z);
    case GLSLstd450FMix: return blend(x, y, z);
    case GLSLstd450Step: return select(y < x, 0.0F, 1.0F);
    case GLSLstd450SmoothStep: return smoothstep(x, y, z);
    case GLSLstd450Fma: return x * y + z;
    case GLSLstd450SAbs: return greatest(Op::signed_less, x, apply(Op::int_subtract, 0U, x));
    case GLSLstd450SSign: return signed_clamp(x, x.lift(all_ones), x.lift(1U));
    case GLSLstd450SMin: return least(Op::signed_less, x, y);
    case GLSLstd450SMax: return greatest(Op::signed_less, x, y);
    case GLSLstd450SClamp: return signed_clamp(x, y, z);
    case GLSLstd450UMin: return least(Op::unsigned_less, x, y);
    case GLSLstd450UMax: return greatest(Op::unsigned_less, x, y);
    case GLSLstd450UClamp: return least(Op::unsigned_less, greatest(Op::unsigned_less, x, y), z);
    default: return {};
  }
}

Terms scaled(const Terms& v, Term factor) {
  return each_component({v}, [&](Term x, Term, Term) { return x * factor; });
}
Terms difference(const Terms& a, const Terms& b) {
  return each_component({a, b}, [](Term x, Term y, Term) { return x - y; });
}
Term length(const Terms& v) { return v.size() == 1 ? abs(v[0]) : sqrt(dot(v, v)); }

Terms refracted(const Terms& incident, const Terms& normal, Term eta) {
  const Term cosine = dot(normal, incident);
  const Term k = 1.0F - eta * eta * (1.0F - cosine * cosine);
  return each_component({difference(scaled(incident, eta), scaled(normal, eta * cosine + sqrt(k)))},
                        [&](Term x, Term, Term) { return select(k < 0.0F, 0.0F, x); });
}

std::size_t side_of(const Terms& matrix) { return static_cast<std::size_t>(std::sqrt(matrix.size())); }

Term determinant(const Terms& matrix);

Term cofactor(const Terms& matrix, std::size_t column, std::size_t row) {
  const std::size_t side = side_of(matrix);
  Terms rest;
  for (std::size_t i = 0; i < matrix.size(); ++i) {
    if (i / side != column && i % side != row) rest.push_back(matrix[i]);
  }
  return (column + row) % 2 == 0 ? determinant(rest) : -determinant(rest);
}

Term determinant(const Terms& matrix) {
  if (matrix.size() == 1) return matrix[0];
  Term sum = matrix[0].lift(0.0F);
  for (std::size_t row = 0; row < side_of(matrix); ++row) sum = sum + matrix[row] * cofactor(matrix, 0, row);
  return sum;
}

Terms inverse(const Terms& matrix) {
  Terms adjugate;
  for (std::size_t i = 0; i < matrix.size(); ++i)
    adjugate.push_back(cofactor(matrix, i % side_of(matrix), i / side_of(matrix)));
  return scaled(adjugate, 1.0F / determinant(matrix));
}

/// Turns numbers into fields of equal width in one word, with the first lowest.
Terms packed(const Terms& numbers, auto to_field) {
  const auto width = static_cast<std::uint32_t>(32 / numbers.size());
  Term word = numbers[0].lift(0U);
  for (std::uint32_t i = 0; i < numbers.size(); ++i)
    word = word | apply(Op::shift_left, to_field(numbers[i]) & ((1U << width) - 1), i * width);
  return {word};
}

Terms pack_fixed(const Terms& numbers, float lowest, float steps) {
  return packed(numbers, [&](Term x) {
    return apply(Op::to_signed, apply(Op::round, clamped(x, lowest, 1.0F) * steps));
  });
}

Terms unpack_fixed(Term word, std::uint32_t width, Op shift, float steps) {
  Terms numbers;
  for (std::uint32_t end = width; end <= 32; end += width) {
    const Term field = apply(shift, apply(Op::shift_left, word, 32 - end), 32 - width);
    numbers.push_back(max(apply(Op::from_signed, field) * (1 / steps), -1.0F));
  }
  return numbers;
}

constexpr float smallest_normal_half = 0x1p-14F;
constexpr std::uint32_t exponent_gap = 112U << 23;

Term to_half(Term x) {
  const Term size = min(abs(x), 65536.0F);
  const Term normal = apply(Op::shift_right, apply(Op::int_subtract, size, exponent_gap - 0x1000U), 13U);
  const Term small = apply(Op::to_signed, apply(Op::round, size * 0x1p24F));
  return select(size < smallest_normal_half, small, normal) | (apply(Op::shift_right, x, 16U) & 0x8000U);
}

Term from_half(Term bits) {
  const Term size = bits & 0x7fffU;
  const Term small = apply(Op::from_signed, size) * 0x1p-24F;
  const Term normal = apply(Op::int_add, apply(Op::shift_left, size, 13U), exponent_gap);
  return select(small < smallest_normal_half, small, normal) | apply(Op::shift_left, bits & 0x8000U, 16U);
}

}  // namespace

Term signed_clamp(Term x, Term low, Term high) {
  return least(Op::signed_less, greatest(Op::signed_less, x, low), high);
}

Term power(Term base, Term exponent) {
  const float known = base.graph->constant_number(exponent.id).value_or(-1);
  if (known == 0) return base.lift(1.0F);
  if (known == 0.5F) return sqrt(base);
  if (known < 1 || known > 64 || known != std::floor(known)) return exp2(log2(base) * exponent);
  if (known == 1) return base;
  const Term root = power(base, base.lift(std::floor(known / 2)));
  return std::fmod(known, 2) == 0 ? root * root : root * root * base;
}

std::optional<Terms> apply_function(std::uint32_t function, const std::vector<Terms>& arguments) {
  const Terms& a = arguments.front();
  const Terms& b = arguments[std::min<std::size_t>(1, arguments.size() - 1)];
  const Terms& c = arguments.back();
  switch (function) {
    case GLSLstd450Length: return Terms{length(a)};
    case GLSLstd450Distance: return Terms{length(difference(a, b))};
    case GLSLstd450Normalize: return scaled(a, 1.0F / length(a));
    case GLSLstd450Cross:
      return Terms{a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
    case GLSLstd450FaceForward: return scaled(a, select(dot(c, b) < 0.0F, 1.0F, -1.0F));
    case GLSLstd450Reflect: return difference(a, scaled(b, 2.0F * dot(b, a)));
    case GLSLstd450Refract: return refracted(a, b, c[0]);
    case GLSLstd450Determinant: return Terms{determinant(a)};
    case GLSLstd450MatrixInverse: return inverse(a);
    case GLSLstd450PackUnorm2x16: return pack_fixed(a, 0, 65535);
    case GLSLstd450PackSnorm2x16: return pack_fixed(a, -1, 32767);
    case GLSLstd450PackHalf2x16: return packed(a, to_half);
    case GLSLstd450UnpackUnorm2x16: return unpack_fixed(a[0], 16, Op::shift_right, 65535);
    case GLSLstd450UnpackSnorm2x16: return unpack_fixed(a[0], 16, Op::shift_signed, 32767);
    case GLSLstd450UnpackHalf2x16:
      return Terms{from_half(a[0]), from_half(apply(Op::shift_right, a[0], 16U))};
    case GLSLstd450Modf:
    case GLSLstd450ModfStruct: {
      const Terms whole = each_component({a}, [](Term x, Term, Term) { return apply(Op::trunc, x); });
      Terms both = difference(a, whole);
      both.insert(both.end(), whole.begin(), whole.end());
      return both;
    }
    default: break;
  }
  const Terms result =
      each_component(arguments, [&](Term x, Term y, Term z) { return on_components(function, x, y, z); });
  return result.empty() ? std::nullopt : std::optional(result);
}

}  // namespace octaray::glsl
