#include "geometry/sdf/kernels/cell_draft.h"

#include "geometry/sdf/kernels/pruner.h"
#include "parallel/parallel.h"

namespace octaray::sdf {
namespace {

/// A cell costs about as much memory as this many instructions.
constexpr std::size_t cell_overhead = 20;
constexpr std::size_t fewest_instructions_for_tasks = 400;
/// Repeated or overlapping shapes come apart only after a few splits that gain nothing.
constexpr int patience = 3;
/// A split is on the right track if it leaves its children no more than this share of the cost.
constexpr float promising_share = 0.85F;
/// All the splits below a cell must get down to this share, or crossing their cells costs more than they
/// save.
constexpr float worthwhile_share = 0.75F;
/// In a smaller cell, the margin for the tolerance would keep as much as the split drops.
constexpr float finest_side_in_tolerances = 16;

struct Cube {
  Vec3<float> center;
  float side;
  int level;

  template <class F>
  [[nodiscard]] Vec3<F> child_center(const Vec3<F>& upper) const {
    return center + (upper - splat(0.5F)) * (side / 2);
  }
  [[nodiscard]] Cube child(std::size_t number) const {
    return {child_center(cast<float>(Vec3{number & 1U, number >> 1 & 1U, number >> 2})), side / 2, level + 1};
  }
};

class Drafter {
 public:
  Drafter(const UnitedField& field, const Footprint& tolerance) : field_(field), tolerance_(tolerance) {}

  /// Returns the mean cost of the cell's leaves that have a surface.
  float refine(CellDraft& cell, const Cube& cube, std::size_t budget, int splits_left, Pruner& pruner) const {
    const auto cost = static_cast<float>(cell.program.cost);
    const bool at_finest = cube.level == deepest_level ||
                           cube.side < finest_side_in_tolerances * tolerance_.at(length(cube.center));
    if (cell.program.cost <= leaf_cost || cell.program.code.size() < 3 || splits_left == 0 || at_finest)
      return cost;

    std::vector<CellDraft> children = split(cell.program, cube, pruner);
    std::size_t stored = 0;
    float total_cost = 0;
    float occupied = 0;
    for (const CellDraft& child : children) {
      stored += child.program.code.size();
      total_cost += static_cast<float>(child.program.cost);
      occupied += child.program.code.empty() ? 0 : 1;
    }
    if (stored + 8 * cell_overhead > budget) return cost;
    const bool promising = occupied <= 2 || total_cost < promising_share * cost * occupied;

    std::array<float, 8> leaf_costs{};
    const auto refine_child = [&](std::size_t number, Pruner& with) {
      const std::size_t share =
          (budget - stored - 8 * cell_overhead) * children[number].program.code.size() / (stored + 1);
      leaf_costs[number] =
          refine(children[number], cube.child(number), share, promising ? patience : splits_left - 1, with);
    };
    if (cell.program.code.size() >= fewest_instructions_for_tasks) {
      parallel_for(8, [&](std::size_t number) {
        Pruner own(field_.depth);
        refine_child(number, own);
      });
    } else {
      for (std::size_t number = 0; number < 8; ++number) refine_child(number, pruner);
    }

    float mean_cost = 0;
    for (const float child_cost : leaf_costs) mean_cost += child_cost / max(occupied, 1.0F);
    if (mean_cost > worthwhile_share * cost) return cost;
    cell.children = std::move(children);
    return mean_cost;
  }

 private:
  std::vector<CellDraft> split(const Program& program, const Cube& cube, Pruner& pruner) const {
    std::vector<CellDraft> children(8);
    std::array<Program, 8> programs;
    const float radius = ball_over_side * cube.side / 2;
    for (int first = 0; first < 8; first += lanes) {
      const Word number = lane_numbers() + static_cast<std::uint32_t>(first);
      const Float3 centers =
          cube.child_center(each(Vec3{0, 1, 2}, [&](int bit) { return to_float(number >> bit & 1U); }));
      const Mask near =
          pruner.survey(field_.nodes, program, centers, radius, tolerance_.at(length(centers) + radius));
      const std::span own = std::span(programs).subspan(static_cast<std::size_t>(first));
      const Mask solid = pruner.solid() & first_lanes(8) & Mask(field_.is_see_through());
      pruner.prune_for_each((near & first_lanes(8)) | solid, own);
      for_each_lane(solid,
                    [&](int child) { own[child] = {.is_solid = true, .surface = own[child].surface}; });
    }
    for (std::size_t number = 0; number < 8; ++number) children[number].program = std::move(programs[number]);
    return children;
  }

  const UnitedField& field_;
  Footprint tolerance_;
};

}  // namespace

CellDraft draft_cells(const UnitedField& field, const Footprint& tolerance, const Vec3<float>& center,
                      float side, std::size_t budget) {
  CellDraft root{field.whole};
  Pruner pruner(field.depth);
  Drafter(field, tolerance).refine(root, {center, side, 0}, budget, patience, pruner);
  return root;
}

}  // namespace octaray::sdf
