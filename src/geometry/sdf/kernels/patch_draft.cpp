#include "geometry/sdf/kernels/patch_draft.h"

#include <algorithm>
#include <numbers>

#include "geometry/sdf/kernels/pruner.h"
#include "parallel/parallel.h"

namespace octaray::sdf {
namespace {

/// Along a sharp edge, so few rays enter cubes this small that marching them costs less than more patches
/// would.
constexpr float least_side_in_depths = 12;
/// Likewise far from the middle of things: a share of the distance.
constexpr float least_side_over_distance = 0.004F;
/// A split about quadruples the cubes that a surface passes through.
constexpr std::size_t cubes_per_split = 4;
constexpr std::size_t cubes_per_task = 64;

/// A cube with a surface that has no patch yet.
struct Open {
  Vec3<float> center;
  std::vector<std::uint32_t> code;
};

struct Harvest {
  std::vector<Patch<float>> patches;
  std::vector<Open> open;
};

Patch<float> rough_patch(const Vec3<float>& center, float side) {
  return {Bounds<float>::around(center, splat(side / 2 + rounding_error * largest(abs(center)))),
          {},
          {},
          {},
          vast};
}

class CubeSplitter {
 public:
  CubeSplitter(const UnitedField& field, const PatchSettings& settings, Harvest& harvest)
      : nodes_(field.nodes),
        depth_(settings.depth),
        least_side_(least_side_in_depths * depth_ / settings.edge_fineness),
        pruner_(field.depth),
        fitter_(nodes_, field.depth, depth_),
        harvest_(harvest) {}

  void split(Open& cube, float side) {
    parent_.code = std::move(cube.code);
    for (int first = 0; first < 8; first += lanes) {
      const Word number = lane_numbers() + static_cast<std::uint32_t>(first);
      const Float3 centers =
          each(Vec3{0, 1, 2}, [&](int bit) { return (to_float(number >> bit & 1U) - 0.5F) * (side / 2); }) +
          cube.center;
      const Mask near = first_lanes(8) & pruner_.survey(nodes_, parent_, centers,
                                                        std::numbers::sqrt3_v<float> * side / 4, 2 * depth_);
      pruner_.prune_for_each(near, children_);
      for_each_lane(near, [&](int child) { cover(children_[child].code, lane(centers, child), side / 2); });
    }
  }

 private:
  /// The parts of a hard union get patches of their own, which may cross.
  void cover(std::span<const std::uint32_t> code, const Vec3<float>& center, float side) {
    Open left{center, {}};
    bool is_rough = false;
    const bool is_last = side < 2 * max(least_side_, least_side_over_distance * length(center));
    for_each_united_part(nodes_, code, [&](std::span<const std::uint32_t> part) {
      part_.code.assign(part.begin(), part.end());
      part_.summarize(nodes_);
      const auto is_join = [this](std::uint32_t node) { return nodes_[node].role == Role::combiner; };
      if (const auto patch = fitter_.fit(part_, center, side)) {
        if (!patch->box.empty()) harvest_.patches.push_back(*patch);
      } else if (is_last || (part_.finest_detail < least_side_ && std::ranges::none_of(part, is_join))) {
        is_rough = true;
      } else {
        UnitedField::unite(left.code, part);
      }
    });
    if (is_rough) harvest_.patches.push_back(rough_patch(center, side));
    if (!left.code.empty()) harvest_.open.push_back(std::move(left));
  }

  std::span<const Node> nodes_;
  float depth_;
  float least_side_;
  Pruner pruner_;
  PatchFitter fitter_;
  Harvest& harvest_;
  Program parent_;
  Program part_;
  std::array<Program, lanes> children_;
};

}  // namespace

std::vector<Patch<float>> draft_patches(const UnitedField& field, std::vector<std::uint32_t> code,
                                        const PatchSettings& settings, const Vec3<float>& center,
                                        float side) {
  std::vector<Patch<float>> patches;
  std::vector<Open> open;
  if (!code.empty()) open.push_back({center, std::move(code)});
  for (; !open.empty() && patches.size() + cubes_per_split * open.size() <= settings.most; side /= 2) {
    std::vector<Harvest> harvests((open.size() + cubes_per_task - 1) / cubes_per_task);
    parallel_chunks(open.size(), cubes_per_task, [&](std::size_t begin, std::size_t end) {
      const FlushDenormals flush;
      CubeSplitter splitter(field, settings, harvests[begin / cubes_per_task]);
      for (std::size_t i = begin; i < end; ++i) splitter.split(open[i], side);
    });
    open.clear();
    for (Harvest& harvest : harvests) {
      patches.insert(patches.end(), harvest.patches.begin(), harvest.patches.end());
      std::ranges::move(harvest.open, std::back_inserter(open));
    }
  }
  for (const Open& cube : open) patches.push_back(rough_patch(cube.center, side));

  float smooth_lead = 0;
  Patch<float> whole{.box{}, .squares{}, .products{}, .slopes{}, .constant = vast};
  for (const Patch<float>& patch : patches) {
    smooth_lead += patch.box.half_area() * (patch.constant < vast ? 1.0F : -1.0F);
    whole.box.include(patch.box);
  }
  return smooth_lead >= 0 ? patches : std::vector{whole};
}

}  // namespace octaray::sdf
