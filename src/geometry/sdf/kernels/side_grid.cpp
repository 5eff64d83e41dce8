#include "geometry/sdf/kernels/side_grid.h"

#include "geometry/kernels/enclosure.h"

namespace octaray::sdf {
namespace {

/// Voxels in a row along X that no surface passes through, and that are all on one side.
struct VoxelRun {
  std::uint32_t first;
  std::uint32_t end;
};

std::vector<VoxelRun> runs_between(const std::vector<bool>& is_near, std::uint32_t row_length) {
  std::vector<VoxelRun> runs;
  for (std::uint32_t voxel = 0; voxel < is_near.size(); ++voxel) {
    if (is_near[voxel]) continue;
    if (voxel % row_length == 0 || is_near[voxel - 1]) runs.push_back({voxel, voxel});
    ++runs.back().end;
  }
  return runs;
}

}  // namespace

SideGrid::SideGrid(const UnitedField& field, std::span<const Patch<float>> patches, const Bounds<float>& box)
    : box_(box),
      voxels_per_unit_(splat(float{side}) / box.size()),
      words_(side * side * side / voxels_per_word) {
  std::vector<bool> is_near(std::size_t{side} * side * side);
  for (const Patch<float>& patch : patches) {
    const auto voxel_at = [&](const Vec3<float>& p) {
      return cast<std::uint32_t>(clamp((p - box.low) * voxels_per_unit_, splat(0.0F), splat(side - 1.0F)));
    };
    const Vec3<std::uint32_t> low = voxel_at(patch.box.low);
    const Vec3<std::uint32_t> high = voxel_at(patch.box.high);
    for (std::uint32_t z = low.z; z <= high.z; ++z) {
      for (std::uint32_t y = low.y; y <= high.y; ++y)
        std::fill_n(is_near.begin() + ((z * side + y) * side + low.x), high.x - low.x + 1, true);
    }
  }

  const std::vector<VoxelRun> runs = runs_between(is_near, side);
  Evaluator<Float> distances(field.depth);
  for (std::size_t first = 0; first < runs.size(); first += lanes) {
    for (int i = 0; i < lanes; ++i) {
      const VoxelRun& run = runs[std::min(first + i, runs.size() - 1)];
      const std::uint32_t middle = (run.first + run.end) / 2;
      const Vec3<float> place =
          cast<float>(Vec3{middle % side, middle / side % side, middle / (side * side)});
      set_lane(*distances.points(), i, box.low + (place + splat(0.5F)) / voxels_per_unit_);
    }
    const Float values = *distances.run(field.nodes, field.whole, 1);
    for (int i = 0; i < lanes && first + i < runs.size(); ++i) {
      const std::uint32_t state = lane(values, i) <= 0 ? known | inside : known;
      for (std::uint32_t voxel = runs[first + i].first; voxel < runs[first + i].end; ++voxel)
        words_[voxel / voxels_per_word] |= state << 2 * (voxel % voxels_per_word);
    }
  }
}

SideGrid::Sides SideGrid::at(const Float3& p) const {
  const Mask is_in_box = is_within(p, box_);
  if (none(is_in_box)) return {is_in_box, is_in_box};
  const auto [x, y, z] = each((p - box_.low) * voxels_per_unit_, [&](Float place) {
    return to_word(select(is_in_box, min(place, side - 1.0F), 0.0F));
  });
  const Word voxel = (z * side + y) * side + x;
  Word state = gather(words_.data(), voxel >> std::countr_zero(voxels_per_word));
  for (std::uint32_t place = 1; place < voxels_per_word; place *= 2)
    state = select(has_bits(voxel, place), state >> static_cast<int>(2 * place), state);
  return {is_in_box & has_bits(state, known), is_in_box & has_bits(state, known | inside)};
}

}  // namespace octaray::sdf
