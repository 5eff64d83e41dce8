#include "film/cryptomatte.h"

#include <bit>

namespace octaray {
namespace {

/// Appleby's MurmurHash3_x86_32, with a seed of 0.
std::uint32_t murmur3(std::string_view bytes) {
  std::uint32_t hash = 0;
  for (std::size_t first = 0; first < bytes.size(); first += 4) {
    const std::string_view group = bytes.substr(first, 4);
    std::uint32_t word = 0;
    for (std::size_t i = 0; i < group.size(); ++i)
      word |= std::uint32_t{static_cast<unsigned char>(group[i])} << 8 * i;
    hash ^= std::rotl(word * 0xcc9e2d51U, 15) * 0x1b873593U;
    if (group.size() == 4) hash = std::rotl(hash, 13) * 5 + 0xe6546b64U;
  }
  hash ^= static_cast<std::uint32_t>(bytes.size());
  hash = (hash ^ hash >> 16) * 0x85ebca6bU;
  hash = (hash ^ hash >> 13) * 0xc2b2ae35U;
  return hash ^ hash >> 16;
}

}  // namespace

std::uint32_t cryptomatte_id(std::string_view name) {
  const std::uint32_t hash = murmur3(name);
  const std::uint32_t exponent = hash >> 23 & 255U;
  // Denormals, infinities and NaNs would not survive a compositor.
  return exponent == 0 || exponent == 255 ? hash ^ 1U << 23 : hash;
}

MatteNames matte_names(const Surface& surface, std::uint32_t copy) {
  return {surface.copies == 0 ? surface.name : surface.name + "/" + std::to_string(copy % surface.copies + 1),
          surface.material.empty() ? "default" : surface.material};
}

}  // namespace octaray
