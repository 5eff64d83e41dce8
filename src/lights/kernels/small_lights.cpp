#include "lights/kernels/small_lights.h"

namespace octaray {
namespace {

/// With this many hits to be expected, one light in three thousand gets none.
constexpr float expected_hits = 8;

}  // namespace

float samples_to_find_lights(const LightTable& table, const Viewpoint& view, const Cone& cone, float noticed,
                             float most) {
  const LightTree& tree = table.tree;
  std::vector pending(tree.clusters.begin() + static_cast<std::ptrdiff_t>(tree.far_clusters),
                      tree.clusters.end());
  float needed = 0;
  while (!pending.empty() && needed < most) {
    const LightBounds<float> bounds = pending.back();
    pending.pop_back();
    const Vec3<float> to_center = bounds.center - cone.origin;
    const float along = dot(to_center, cone.axis);
    const float pixel_area = square(static_cast<float>(view.pixel_size_at(max(along - bounds.radius, 0.0F))));
    if (along + bounds.radius < 0 || bounds.power < noticed * pixel_area ||
        length(to_center - cone.axis * along) > bounds.radius + cone.radius_at(along + bounds.radius))
      continue;
    const auto link = std::bit_cast<std::uint32_t>(bounds.link);
    if ((link & LightTree::leaf_flag) == 0) {
      pending.insert(pending.end(), tree.nodes[link].children.begin(), tree.nodes[link].children.end());
    } else if (const auto& light = table.lights[link & ~LightTree::leaf_flag]; is_emitter(light)) {
      // A thin piece shares each pixel with no more of itself than is as long as that.
      const float seen_area =
          light.power / mean(light.strength) * min(sqrt(pixel_area) / (2 * light.radius), 1.0F);
      needed = max(needed, expected_hits * pixel_area / seen_area);
    }
  }
  return needed;
}

}  // namespace octaray
