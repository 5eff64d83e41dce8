#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <iterator>

namespace octaray {

/// XXH64. It tells accidents apart, and is no defence against forgery.
std::uint64_t digest_of_bytes(const void* bytes, std::size_t size, std::uint64_t seed);

/// Of the bytes of a contiguous range.
template <class Range>
std::uint64_t digest(const Range& values, std::uint64_t seed = 0) {
  return digest_of_bytes(std::data(values), std::size(values) * sizeof(*std::data(values)), seed);
}

/// A digest of plain values, which have no padding, in order.
class Digest {
 public:
  template <class... Values>
  Digest& add(const Values&... values) {
    (add_bytes(values), ...);
    return *this;
  }
  [[nodiscard]] std::uint64_t value() const { return value_; }

 private:
  template <class T>
  void add_bytes(const T& value) {
    static_assert(std::is_trivially_copyable_v<T>);
    std::array<std::uint64_t, (sizeof(T) + 7) / 8> words{};
    std::memcpy(words.data(), &value, sizeof(T));
    // Each is mixed in as SplitMix64 does.
    for (std::uint64_t word : words) {
      word = (value_ ^ word) + 0x9e3779b97f4a7c15U;
      word = (word ^ word >> 30) * 0xbf58476d1ce4e5b9U;
      word = (word ^ word >> 27) * 0x94d049bb133111ebU;
      value_ = word ^ word >> 31;
    }
  }

  std::uint64_t value_ = 0;
};

}  // namespace octaray
