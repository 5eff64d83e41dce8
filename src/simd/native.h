#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <xsimd/xsimd.hpp>

/// The instruction set that this file is compiled for, and the operations that xsimd 8 lacks on it.
namespace octaray::native {

#ifdef __AVX512DQ__
using Arch = xsimd::avx512dq;
#elifdef __AVX2__
using Arch = xsimd::fma3<xsimd::avx2>;
#elifdef __SSE4_2__
using Arch = xsimd::sse4_2;
#else
using Arch = xsimd::neon64;
#endif

using Floats = xsimd::batch<float, Arch>;
using Words = xsimd::batch<std::uint32_t, Arch>;
using Signed = xsimd::batch<std::int32_t, Arch>;
using Flags = xsimd::batch_bool<float, Arch>;

inline constexpr int width = Floats::size;

inline Words lane_numbers() {
  static constexpr std::array<std::uint32_t, 16> numbers{0, 1, 2,  3,  4,  5,  6,  7,
                                                         8, 9, 10, 11, 12, 13, 14, 15};
  return Words::load_unaligned(numbers.data());
}

#ifdef __AVX512DQ__

inline unsigned bits(Flags flags) { return flags.data; }
inline Words permute(Words values, Words lanes) { return _mm512_permutexvar_epi32(lanes, values); }
inline Words gather(const void* table, Words index) { return _mm512_i32gather_epi32(index, table, 4); }
inline Words set_lanes_first(Flags flags) { return _mm512_maskz_compress_epi32(flags.data, lane_numbers()); }

/// Exchanges the lanes of `a` whose number has the bit `span` with the lanes of `b` whose number lacks it.
inline void exchange(Words& a, Words& b, unsigned span) {
  const Words own = lane_numbers();
  const Words from_b = (own & Words(span)) * Words(width / span);
  const Words new_a = _mm512_permutex2var_epi32(a, (own & Words(~span)) + from_b, b);
  b = _mm512_permutex2var_epi32(a, (own | Words(span)) + from_b, b);
  a = new_a;
}

#else

#ifdef __AVX2__

inline unsigned bits(Flags flags) { return static_cast<unsigned>(_mm256_movemask_ps(flags)); }
inline Words permute(Words values, Words lanes) { return _mm256_permutevar8x32_epi32(values, lanes); }

#else

inline Words byte_numbers(Words lanes) {
  return (lanes & Words(3U)) * Words(0x04040404U) + Words(0x03020100U);
}

#ifdef __SSE4_2__
inline unsigned bits(Flags flags) { return static_cast<unsigned>(_mm_movemask_ps(flags)); }
inline Words permute(Words values, Words lanes) { return _mm_shuffle_epi8(values, byte_numbers(lanes)); }
#else
inline unsigned bits(Flags flags) { return vaddvq_u32(vandq_u32(flags, uint32x4_t{1, 2, 4, 8})); }
inline Words permute(Words values, Words lanes) {
  return vreinterpretq_u32_u8(
      vqtbl1q_u8(vreinterpretq_u8_u32(values), vreinterpretq_u8_u32(byte_numbers(lanes))));
}
#endif

#endif

/// AVX2's own gather is no faster on most processors, and qemu 7 gets it wrong.
inline Words gather(const void* table, Words index) {
  auto lanes = std::bit_cast<std::array<std::uint32_t, width>>(index);
  for (std::uint32_t& lane : lanes)
    __builtin_memcpy(&lane, static_cast<const std::uint32_t*>(table) + lane, 4);
  return std::bit_cast<Words>(lanes);
}

inline Words set_lanes_first(Flags flags) {
  static constexpr auto table = [] {
    std::array<std::array<std::uint32_t, width>, 1U << width> rows{};
    for (unsigned pattern = 0; pattern < rows.size(); ++pattern) {
      for (unsigned rest = pattern, filled = 0; rest != 0; rest &= rest - 1) {
        rows[pattern][filled++] = static_cast<std::uint32_t>(std::countr_zero(rest));
      }
    }
    return rows;
  }();
  return Words::load_unaligned(table[bits(flags)].data());
}

inline void exchange(Words& a, Words& b, unsigned span) {
  const auto lacks_bit = (lane_numbers() & Words(span)) == Words(0U);
  const Words swapped = permute(xsimd::select(lacks_bit, b, a), lane_numbers() ^ Words(span));
  a = xsimd::select(lacks_bit, a, swapped);
  b = xsimd::select(lacks_bit, swapped, b);
}

#endif

#ifdef __SSE4_2__
class FlushDenormals {
 public:
  FlushDenormals() { _mm_setcsr(saved_ | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON); }
  ~FlushDenormals() { _mm_setcsr(saved_); }
  FlushDenormals(const FlushDenormals&) = delete;
  FlushDenormals& operator=(const FlushDenormals&) = delete;

 private:
  unsigned saved_ = _mm_getcsr();
};
#else
struct [[maybe_unused]] FlushDenormals {};
#endif

/// Combines all lanes in a tree, and leaves the result in each.
template <class Combine>
Floats fold(Floats values, Combine combine) {
#pragma GCC unroll 4
  for (unsigned span = width / 2; span > 0; span /= 2) {
    const Words partners = permute(std::bit_cast<Words>(values), lane_numbers() ^ Words(span));
    values = combine(values, std::bit_cast<Floats>(partners));
  }
  return values;
}

}  // namespace octaray::native
