#include "geometry/sdf/kernels/patch_tree.h"

#include "geometry/kernels/bvh_walk.h"
#include "parallel/parallel.h"
#include "simd/queue.h"

namespace octaray::sdf {

PatchTree::PatchTree(std::span<const Patch<float>> patches) {
  std::vector<Bvh::Item> items;
  items.reserve(patches.size());
  for (const Patch<float>& patch : patches) items.push_back(Bvh::Item::of(patch.box, items.size()));
  tree = Bvh(items, lanes, [](std::uint32_t number) { return LeafEntry{{}, 0, number}; });
  leaves.resize(tree.leaf_count());
  constexpr std::size_t leaves_per_task = 256;
  parallel_chunks(leaves.size(), leaves_per_task, [&](std::size_t begin, std::size_t end) {
    for (std::size_t leaf = begin; leaf < end; ++leaf) {
      leaves[leaf].box = {splat<Float>(unlimited), splat<Float>(unlimited)};
      for (int slot = 0; slot < lanes; ++slot) {
        const LeafEntry entry = entry_at(leaf_at(tree, leaf), slot);
        if (entry.ball.radius == 0)
          broadcast(equal(lane_numbers(), static_cast<std::uint32_t>(slot)), patches[entry.item],
                    leaves[leaf]);
      }
    }
  });
}

}  // namespace octaray::sdf
