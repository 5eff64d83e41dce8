#include "geometry/sdf/kernels/proxy.h"

#include <algorithm>

#include "geometry/sdf/kernels/patch_draft.h"

namespace octaray::sdf {
namespace {

/// Beside a carving, even a short render has this many, to show where the rest of the field is.
constexpr std::uint32_t fewest_patches = 256;
/// Every ray is tested against all of a carving, which pays only for parts of at least this share of the
/// cube's side.
constexpr float least_carved_share = 0.05F;

}  // namespace

Proxy::Proxy(const UnitedField& field, const Program& beyond, const PatchSettings& settings,
             const Vec3<float>& center, float side) {
  std::vector<std::pair<float, std::span<const std::uint32_t>>> parts;
  for_each_united_part(field.nodes, field.whole.code, [&](std::span<const std::uint32_t> part) {
    parts.emplace_back(field.nodes[part.front()].size, part);
  });
  std::ranges::stable_sort(parts, [](const auto& a, const auto& b) { return a.first > b.first; });
  std::vector<std::uint32_t> rest;
  for (const auto& [size, part] : parts) {
    if (size < least_carved_share * side || !carving.add(field.nodes, part)) UnitedField::unite(rest, part);
  }
  is_whole = std::ranges::all_of(beyond.code, [&](std::uint32_t node) {
    return field.nodes[node].role != Role::primitive || carving.has(node);
  });

  const std::uint32_t most = std::max(settings.most, carving.empty() ? 0 : fewest_patches);
  const std::vector<Patch<float>> drafted =
      side > 0 ? draft_patches(field, rest, {settings.depth, most}, center, side)
               : std::vector<Patch<float>>();
  is_useful = !carving.empty() || drafted.size() > 1;
  patches = PatchTree(drafted);
}

}  // namespace octaray::sdf
