#include "math/digest.h"

#include <OpenImageIO/hash.h>

namespace octaray {

std::uint64_t digest_of_bytes(const void* bytes, std::size_t size, std::uint64_t seed) {
  return OIIO::xxhash::XXH64(bytes, size, seed);
}

}  // namespace octaray
