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
/// The faces of a volume are soft, so its patches may be this many times as far off, to either side in all.
constexpr float volume_coarseness = 4;

}  // namespace

Proxy::Proxy(const UnitedField& field, const Program& beyond, const PatchSettings& settings, ProxySides sides,
             const Vec3<float>& center, float side)
    : is_two_sided(sides == ProxySides::both),
      depth(settings.depth * (is_two_sided ? volume_coarseness : 1)) {
  std::vector<std::pair<float, std::span<const std::uint32_t>>> parts;
  for_each_united_part(field.nodes, field.whole.code, [&](std::span<const std::uint32_t> part) {
    parts.emplace_back(field.nodes[part.front()].size, part);
  });
  std::ranges::stable_sort(parts, [](const auto& a, const auto& b) { return a.first > b.first; });
  std::vector<std::uint32_t> rest;
  for (const auto& [size, part] : parts) {
    if (is_two_sided || size < least_carved_share * side || !carving.add(field.nodes, part))
      UnitedField::unite(rest, part);
  }
  is_whole = std::ranges::all_of(beyond.code, [&](std::uint32_t node) {
    return field.nodes[node].role != Role::primitive || carving.has(node);
  });

  const std::uint32_t most = std::max(settings.most, carving.empty() ? 0 : fewest_patches);
  const std::vector<Patch<float>> drafted =
      side > 0 ? draft_patches(field, rest, {depth, most, settings.edge_fineness}, center, side)
               : std::vector<Patch<float>>();
  is_useful = !carving.empty() || drafted.size() > 1;
  patches = PatchTree(drafted);
  if (is_useful && is_two_sided && field.parts.size() == 1 && !field.whole.mixes_surfaces)
    sides_of_points = SideGrid(field, drafted,
                               patches.tree.bounds().overlap(Bounds<float>::around(center, splat(side / 2))));
}

}  // namespace octaray::sdf
