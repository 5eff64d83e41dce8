#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <cstring>

#include "math/vector.h"
#include "simd/native.h"

// Compiles a hot function as one piece. With sanitizers that would take the compiler many minutes.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define OCTARAY_INLINE_ALL
#else
#define OCTARAY_INLINE_ALL [[gnu::flatten]]
#endif

/// Packets of floats, words and flags. They offer only the parts of xsimd that agree between its versions
/// and instruction sets. `min` and `max` make no promise about NaN: compare and `select` where one can occur.
namespace octaray {

inline constexpr int lanes = native::width;

struct Mask {
  native::Flags flags;

  Mask() = default;
  explicit Mask(native::Flags value) : flags(value) {}
  explicit Mask(bool value) : flags(value) {}

  friend Mask operator&(Mask a, Mask b) { return Mask(a.flags & b.flags); }
  friend Mask operator|(Mask a, Mask b) { return Mask(a.flags | b.flags); }
  friend Mask operator~(Mask a) { return Mask(~a.flags); }
};

inline unsigned bits(Mask mask) { return native::bits(mask.flags); }
inline bool any(Mask mask) { return bits(mask) != 0; }
inline bool none(Mask mask) { return bits(mask) == 0; }
inline int count(Mask mask) { return std::popcount(bits(mask)); }
inline int first_lane(Mask mask) { return std::countr_zero(bits(mask)); }

void for_each_bit(unsigned set, auto visit) {
  for (; set != 0; set &= set - 1) visit(std::countr_zero(set));
}
void for_each_lane(Mask mask, auto visit) { for_each_bit(bits(mask), visit); }

struct Float {
  using Element = float;
  native::Floats batch;

  Float() = default;
  Float(float value) : batch(value) {}  // NOLINT(google-explicit-constructor): lets formulas mix in constants
  explicit Float(native::Floats value) : batch(value) {}
  static Float load(const float* values) { return Float(native::Floats::load_unaligned(values)); }
  void store(float* values) const { batch.store_unaligned(values); }

  friend Float operator+(Float a, Float b) { return Float(a.batch + b.batch); }
  friend Float operator-(Float a, Float b) { return Float(a.batch - b.batch); }
  friend Float operator*(Float a, Float b) { return Float(a.batch * b.batch); }
  friend Float operator/(Float a, Float b) { return Float(a.batch / b.batch); }
  friend Float operator-(Float a) { return Float(a.batch ^ native::Floats(-0.0F)); }
  friend Mask operator<(Float a, Float b) { return Mask(a.batch < b.batch); }
  friend Mask operator<=(Float a, Float b) { return Mask(a.batch <= b.batch); }
  friend Mask operator>(Float a, Float b) { return b < a; }
  friend Mask operator>=(Float a, Float b) { return b <= a; }
  friend Mask equal(Float a, Float b) { return Mask(a.batch == b.batch); }
};

/// 32 unsigned bits in each lane. It may alias, so that lanes of any packet can be moved as words.
struct [[gnu::may_alias]] Word {
  using Element = std::uint32_t;
  native::Words batch;

  Word() = default;
  // NOLINTNEXTLINE(google-explicit-constructor): as for Float
  Word(std::same_as<std::uint32_t> auto value) : batch(value) {}
  explicit Word(native::Words value) : batch(value) {}

  friend Word operator+(Word a, Word b) { return Word(a.batch + b.batch); }
  friend Word operator-(Word a, Word b) { return Word(a.batch - b.batch); }
  friend Word operator*(Word a, Word b) { return Word(a.batch * b.batch); }
  friend Word operator&(Word a, Word b) { return Word(a.batch & b.batch); }
  friend Word operator|(Word a, Word b) { return Word(a.batch | b.batch); }
  friend Word operator^(Word a, Word b) { return Word(a.batch ^ b.batch); }
  friend Word operator<<(Word a, int places) { return Word(a.batch << places); }
  friend Word operator>>(Word a, int places) { return Word(a.batch >> places); }
  friend Mask is_below(Word a, Word b) { return std::bit_cast<Mask>(a.batch < b.batch); }
  friend Mask equal(Word a, Word b) { return std::bit_cast<Mask>(a.batch == b.batch); }
};

using Float3 = Vec3<Float>;

inline Float as_float(Word word) { return std::bit_cast<Float>(word); }
inline Word as_word(Float value) { return std::bit_cast<Word>(value); }
/// Both conversions read the word as signed, and the second rounds towards zero.
inline Float to_float(Word word) { return Float(xsimd::to_float(std::bit_cast<native::Signed>(word))); }
inline Word to_word(Float value) { return std::bit_cast<Word>(xsimd::to_int(value.batch)); }

inline Word lane_numbers() { return Word(native::lane_numbers()); }
inline Mask first_lanes(int count) { return to_float(lane_numbers()) < static_cast<float>(count); }
inline Mask has_bits(Word word, std::uint32_t wanted) { return equal(word & wanted, wanted); }

template <class Packet>
Packet::Element lane(const Packet& packet, int index) {
  typename Packet::Element value;
  std::memcpy(&value, reinterpret_cast<const Packet::Element*>(&packet) + index, sizeof value);
  return value;
}
template <class Packet>
void set_lane(Packet& packet, int index, typename Packet::Element value) {
  std::memcpy(reinterpret_cast<Packet::Element*>(&packet) + index, &value, sizeof value);
}
inline Vec3<float> lane(const Float3& v, int index) {
  return {lane(v.x, index), lane(v.y, index), lane(v.z, index)};
}
inline void set_lane(Float3& v, int index, const Vec3<float>& value) {
  set_lane(v.x, index, value.x);
  set_lane(v.y, index, value.y);
  set_lane(v.z, index, value.z);
}

inline Float select(Mask mask, Float yes, Float no) {
  return Float(xsimd::select(mask.flags, yes.batch, no.batch));
}
inline Word select(Mask mask, Word yes, Word no) {
  return as_word(select(mask, as_float(yes), as_float(no)));
}
template <class A, class B>
auto select(Mask mask, const Vec3<A>& yes, const Vec3<B>& no) {
  return Vec3{select(mask, yes.x, no.x), select(mask, yes.y, no.y), select(mask, yes.z, no.z)};
}

inline Float min(Float a, Float b) { return Float(xsimd::min(a.batch, b.batch)); }
inline Float max(Float a, Float b) { return Float(xsimd::max(a.batch, b.batch)); }
inline Float abs(Float x) { return as_float(as_word(x) & 0x7fffffffU); }
inline Float sqrt(Float x) { return Float(xsimd::sqrt(x.batch)); }
inline Float floor(Float x) { return Float(xsimd::floor(x.batch)); }
inline Float round(Float x) { return Float(xsimd::nearbyint(x.batch)); }
inline Float exp(Float x) { return Float(xsimd::exp(x.batch)); }
inline Float log(Float x) { return Float(xsimd::log(x.batch)); }
inline Float atan2(Float y, Float x) { return Float(xsimd::atan2(y.batch, x.batch)); }
/// For a base that is not negative.
inline Float pow(Float base, Float exponent) { return exp(exponent * log(max(base, tiny))); }
/// `x`, negated where `sign` is negative.
inline Float times_sign(Float x, Float sign) { return as_float(as_word(x) ^ (as_word(sign) & 0x80000000U)); }
inline Mask is_finite(Float x) { return abs(x) < infinity; }
inline Float sqrt_or_zero(Float x) { return sqrt(max(x, 0.0F)); }
/// The number itself, for formulas that also run on dual numbers.
inline Float value_of(Float x) { return x; }

/// The point on the unit circle at a number of full turns. Turns need no costly range reduction.
inline Vec2<Float> unit_circle(Float turns) {
  const Float halves = round(turns * 2.0F);
  const Float x = (turns - halves * 0.5F) * (2 * pi);
  const Float xx = x * x;
  const Float cosine =
      1.0F +
      xx * (-1.0F / 2 + xx * (1.0F / 24 + xx * (-1.0F / 720 + xx * (1.0F / 40320 + xx * -2.7058e-7F))));
  const Float sine =
      x +
      x * xx * (-1.0F / 6 + xx * (1.0F / 120 + xx * (-1.0F / 5040 + xx * (1.0F / 362880 + xx * -2.466e-8F))));
  const Float sign = as_float(to_word(halves) << 31);
  return {times_sign(cosine, sign), times_sign(sine, sign)};
}

/// Lane `i` of the result is lane `sources[i]`.
inline Word permuted(Word words, Word sources) { return Word(native::permute(words.batch, sources.batch)); }

/// The sources that bring the chosen lanes to the front, in their order.
inline Word set_lanes_first(Mask chosen) { return Word(native::set_lanes_first(chosen.flags)); }

inline float lowest_lane(Float x) {
  return lane(Float(native::fold(x.batch, [](auto a, auto b) { return xsimd::min(a, b); })), 0);
}
inline float sum_of_lanes(Float x) {
  return lane(Float(native::fold(x.batch, [](auto a, auto b) { return a + b; })), 0);
}
inline float highest_lane(Float x) {
  return lane(Float(native::fold(x.batch, [](auto a, auto b) { return xsimd::max(a, b); })), 0);
}

/// Every lane's index must be in range.
inline Word gather(const std::uint32_t* table, Word index) {
  return Word(native::gather(table, index.batch));
}
inline Float gather(const float* table, Word index) {
  return as_float(Word(native::gather(table, index.batch)));
}
inline Float3 gather(const Vec3<float>* table, Word index) {
  const Word first = index * 3U;
  return {gather(&table->x, first), gather(&table->y, first), gather(&table->z, first)};
}

/// Tiny numbers cost a hundred cycles each on some processors, and no picture needs them.
using native::FlushDenormals;

/// Calls `visit(value, lanes that hold it)` once for each different value.
void for_each_distinct(Word values, Mask among, auto visit) {
  while (any(among)) {
    const std::uint32_t value = lane(values, first_lane(among));
    const Mask same = among & equal(values, value);
    visit(value, same);
    among = among & ~same;
  }
}

}  // namespace octaray
