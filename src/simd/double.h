#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <numbers>

#include "simd/dual.h"

/// Packets of doubles, for views that floats cannot resolve.
namespace octaray {
namespace native {

using Doubles = xsimd::batch<double, Arch>;
using DoubleFlags = xsimd::batch_bool<double, Arch>;

template <class T>
struct Halves {
  T low;
  T high;
};

/// Converts each lane between numbers of 32 and of 64 bits.
template <class To, class From, class Packed>
Packed resized(const auto& packed) {
  // NOLINTBEGIN(modernize-use-using): GCC ignores this attribute on an alias in a template
  typedef From FromLanes __attribute__((vector_size(width * sizeof(From))));
  typedef To ToLanes __attribute__((vector_size(width * sizeof(To))));
  // NOLINTEND(modernize-use-using)
  FromLanes from;
  std::memcpy(&from, &packed, sizeof from);
  const ToLanes to = __builtin_convertvector(from, ToLanes);
  Packed result;
  std::memcpy(static_cast<void*>(&result), &to, sizeof to);
  return result;
}

#ifdef __AVX512DQ__
inline Flags joined(DoubleFlags low, DoubleFlags high) { return _mm512_kunpackb(high.data, low.data); }
inline Halves<DoubleFlags> halved(Flags flags) {
  return {static_cast<__mmask8>(flags.data), static_cast<__mmask8>(flags.data >> 8)};
}
#elifdef __AVX2__
inline Flags joined(DoubleFlags low, DoubleFlags high) {
  const __m256 even_words = _mm256_shuffle_ps(_mm256_castpd_ps(low), _mm256_castpd_ps(high), 0b10'00'10'00);
  return _mm256_castpd_ps(_mm256_permute4x64_pd(_mm256_castps_pd(even_words), 0b11'01'10'00));
}
inline Halves<DoubleFlags> halved(Flags flags) {
  return {_mm256_castps_pd(_mm256_permutevar8x32_ps(flags, _mm256_setr_epi32(0, 0, 1, 1, 2, 2, 3, 3))),
          _mm256_castps_pd(_mm256_permutevar8x32_ps(flags, _mm256_setr_epi32(4, 4, 5, 5, 6, 6, 7, 7)))};
}
#else
inline Flags joined(DoubleFlags low, DoubleFlags high) {
  return resized<std::int32_t, std::int64_t, Flags>(Halves<DoubleFlags>{low, high});
}
inline Halves<DoubleFlags> halved(Flags flags) {
  return resized<std::int64_t, std::int32_t, Halves<DoubleFlags>>(flags);
}
#endif

}  // namespace native

/// It has the lanes and the masks of a `Float`, in two registers, so the same formulas run on both. Its
/// functions are friends, which a call with only constants does not find.
struct Double {
  using Element = double;
  using InFloats = Float;
  static constexpr bool holds_doubles = true;
  native::Doubles low;
  native::Doubles high;

  Double() = default;
  Double(native::Doubles first, native::Doubles second) : low(first), high(second) {}
  // NOLINTBEGIN(google-explicit-constructor): neither loses anything
  Double(double value) : low(value), high(value) {}
  Double(Float value) : Double(native::resized<double, float, Double>(value)) {}
  // NOLINTEND(google-explicit-constructor)
  explicit operator Float() const { return native::resized<float, double, Float>(*this); }

  friend Double operator+(const Double& a, const Double& b) { return {a.low + b.low, a.high + b.high}; }
  friend Double operator-(const Double& a, const Double& b) { return {a.low - b.low, a.high - b.high}; }
  friend Double operator*(const Double& a, const Double& b) { return {a.low * b.low, a.high * b.high}; }
  friend Double operator/(const Double& a, const Double& b) { return {a.low / b.low, a.high / b.high}; }
  friend Double operator-(const Double& a) { return times_sign(a, -1.0); }
  friend Mask operator<(const Double& a, const Double& b) {
    return Mask(native::joined(a.low < b.low, a.high < b.high));
  }
  friend Mask operator<=(const Double& a, const Double& b) {
    return Mask(native::joined(a.low <= b.low, a.high <= b.high));
  }
  friend Mask operator>(const Double& a, const Double& b) { return b < a; }
  friend Mask operator>=(const Double& a, const Double& b) { return b <= a; }
  friend Mask equal(const Double& a, const Double& b) {
    return Mask(native::joined(a.low == b.low, a.high == b.high));
  }

  friend Double select(Mask mask, const Double& yes, const Double& no) {
    const auto [first, second] = native::halved(mask.flags);
    return {xsimd::select(first, yes.low, no.low), xsimd::select(second, yes.high, no.high)};
  }
  friend Double min(const Double& a, const Double& b) {
    return {xsimd::min(a.low, b.low), xsimd::min(a.high, b.high)};
  }
  friend Double max(const Double& a, const Double& b) {
    return {xsimd::max(a.low, b.low), xsimd::max(a.high, b.high)};
  }
  friend Double times_sign(const Double& x, const Double& sign) {
    const native::Doubles sign_bit(-0.0);
    return {x.low ^ (sign.low & sign_bit), x.high ^ (sign.high & sign_bit)};
  }
  friend Double abs(const Double& x) { return {xsimd::abs(x.low), xsimd::abs(x.high)}; }
  friend Double sqrt(const Double& x) { return {xsimd::sqrt(x.low), xsimd::sqrt(x.high)}; }
  friend Double floor(const Double& x) { return {xsimd::floor(x.low), xsimd::floor(x.high)}; }
  friend Double round(const Double& x) { return {xsimd::nearbyint(x.low), xsimd::nearbyint(x.high)}; }
  friend Double value_of(const Double& x) { return x; }
  /// As for a `Float`, but exact only up to 2^24.
  friend Word to_word(const Double& x) { return to_word(Float(times_sign(floor(abs(x)), x))); }

  // These are long, and each is compiled once.
  [[gnu::noinline]] friend Double exp(const Double& x) { return {xsimd::exp(x.low), xsimd::exp(x.high)}; }
  [[gnu::noinline]] friend Double log(const Double& x) { return {xsimd::log(x.low), xsimd::log(x.high)}; }
  [[gnu::noinline]] friend Double exp2(const Double& x) { return {xsimd::exp2(x.low), xsimd::exp2(x.high)}; }
  [[gnu::noinline]] friend Double log2(const Double& x) { return {xsimd::log2(x.low), xsimd::log2(x.high)}; }
  [[gnu::noinline]] friend Double atan2(const Double& y, const Double& x) {
    // The tangent of the angle from the nearer axis, which is 0 at the origin.
    const Double tangent = min(abs(x), abs(y)) / max(max(abs(x), abs(y)), std::numeric_limits<double>::min());
    const Double from_axis{xsimd::atan(tangent.low), xsimd::atan(tangent.high)};
    const Double acute = select(abs(y) > abs(x), std::numbers::pi / 2 - from_axis, from_axis);
    return times_sign(select(x < 0.0, std::numbers::pi - acute, acute), y);
  }
  /// For a base that is not negative.
  friend Double pow(const Double& base, const Double& exponent) {
    return exp(exponent * log(max(base, tiny)));
  }

  /// The point on the unit circle at a number of full turns.
  [[gnu::noinline]] friend Vec2<Double> unit_circle(const Double& turns) {
    const Double halves = round(turns * 2.0);
    const Double x = (turns - halves * 0.5) * (2 * std::numbers::pi);
    // Taylor's series, whose terms from here on are lost in rounding within a quarter turn.
    constexpr int terms = 11;
    Double cosine = 1.0;
    Double sine_over_x = 1.0;
#pragma GCC unroll 16
    for (int n = 2 * terms; n > 0; n -= 2) {
      cosine = 1.0 - x * x * (1.0 / ((n - 1) * n)) * cosine;
      sine_over_x = 1.0 - x * x * (1.0 / (n * (n + 1))) * sine_over_x;
    }
    const Double sign = 1.0 - 2.0 * (halves - 2.0 * floor(halves * 0.5));
    return {cosine * sign, x * sine_over_x * sign};
  }
};

using Double3 = Vec3<Double>;
using DoubleDual = DualOf<Double>;

}  // namespace octaray
