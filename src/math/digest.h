#pragma once

#include <OpenImageIO/hash.h>

#include <cstdint>
#include <iterator>

namespace octaray {

/// XXH64 of the bytes of a contiguous range. It tells accidents apart, and is no defence against forgery.
template <class Range>
std::uint64_t digest(const Range& values, std::uint64_t seed = 0) {
  return OIIO::xxhash::XXH64(std::data(values), std::size(values) * sizeof(*std::data(values)), seed);
}

}  // namespace octaray
