#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>

namespace octaray {

/// XXH64. It tells accidents apart, and is no defence against forgery.
std::uint64_t digest_of_bytes(const void* bytes, std::size_t size, std::uint64_t seed);

/// Of the bytes of a contiguous range.
template <class Range>
std::uint64_t digest(const Range& values, std::uint64_t seed = 0) {
  return digest_of_bytes(std::data(values), std::size(values) * sizeof(*std::data(values)), seed);
}

}  // namespace octaray
