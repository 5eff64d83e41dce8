#include "math/weld.h"

#include <bit>

#include "math/digest.h"
#include "math/vector.h"

namespace octaray {

std::vector<std::uint32_t> first_equals(std::span<const Vec3<float>> positions) {
  constexpr std::uint32_t free = 0xffffffffU;
  std::vector<std::uint32_t> table(std::bit_ceil(2 * positions.size() + 1), free);
  std::vector<std::uint32_t> firsts(positions.size());
  for (std::uint32_t number = 0; number < positions.size(); ++number) {
    const Vec3<float>& position = positions[number];
    firsts[number] = number;
    if (!std::isfinite(sum(position))) continue;
    // Adding zero takes the sign from a negative one.
    std::size_t slot = Digest().add(position + splat(0.0F)).value() & (table.size() - 1);
    while (table[slot] != free && positions[table[slot]] != position) slot = (slot + 1) & (table.size() - 1);
    if (table[slot] == free) table[slot] = number;
    firsts[number] = table[slot];
  }
  return firsts;
}

}  // namespace octaray
