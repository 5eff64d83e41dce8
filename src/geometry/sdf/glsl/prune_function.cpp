#include "geometry/sdf/glsl/prune_function.h"

#include <algorithm>
#include <bit>

#include "geometry/sdf/glsl/ranges.h"
#include "glsl/guarded_code.h"
#include "glsl/plan.h"
#include "parallel/parallel.h"

namespace octaray::sdf {
namespace {

using glsl::Guard;

constexpr std::size_t most_guards = 32;
/// Of testing a guard's bit and merging its value, in additions.
constexpr double guard_cost = 8;
/// Pruning must leave no more than this share of the work.
constexpr double worthwhile_work = 0.55;
constexpr std::size_t trial_cubes = 8 * Ranges::most_boxes;
constexpr std::size_t cubes_for_a_task = 32 * Ranges::most_boxes;
/// A stand-in is this many times the size of the grid.
constexpr float stand_in_sizes = 1024;
/// Rounding may put a point in the cube beside its own.
constexpr float cube_overlap = 1.01F;

/// How each clause fares over a sample of the cubes.
struct Usage {
  double idle_share = 0;
  double idle_level = 0;  ///< Its mean value where it does not matter, and where it does.
  double busy_level = 0;
};

std::vector<Usage> usage_of(const glsl::Formula& formula, std::span<const Bounds<float>> boxes) {
  std::vector<Usage> usage(formula.size());
  Ranges ranges(formula);
  for (std::size_t first = 0; first < trial_cubes; first += Ranges::most_boxes) {
    std::array<Bounds<float>, Ranges::most_boxes> some;
    for (std::size_t i = 0; i < some.size(); ++i) some[i] = boxes[(first + i) * boxes.size() / trial_cubes];
    ranges.record(some);
    const std::vector<Ranges::Boxes>& needs = ranges.find_needs();
    for (std::size_t clause = 0; clause < formula.size(); ++clause) {
      usage[clause].idle_share += static_cast<double>(std::popcount(~needs[clause])) / trial_cubes;
      for (std::size_t i = 0; i < some.size(); ++i) {
        // A range is often far wider on one side than the values are.
        const float nearest = clamp(0.0F, ranges[clause].low[i], ranges[clause].high[i]);
        ((needs[clause] >> i & 1U) != 0 ? usage[clause].busy_level : usage[clause].idle_level) += nearest;
      }
    }
  }
  for (Usage& own : usage) {
    own.idle_level /= max(own.idle_share * trial_cubes, 1.0);
    own.busy_level /= max((1 - own.idle_share) * trial_cubes, 1.0);
  }
  return usage;
}

/// The clauses that are chosen among, each with the work that only it needs.
struct Candidate {
  std::uint32_t clause;
  std::size_t outer;  ///< The candidate that dominates it. The first is the result, and has itself.
  double cost = 0;    ///< Without the candidates inside it.
  double skipped_share = 0;
};

std::vector<Candidate> candidates_in(const glsl::Formula& formula) {
  std::vector<bool> is_chosen_among(formula.size());
  for (const glsl::Clause& clause : formula) {
    const bool chooses = clause.op == glsl::Op::min || clause.op == glsl::Op::max ||
                         clause.op == glsl::Op::select || clause.is_blend;
    for (std::size_t i = 0; chooses && i < (clause.is_blend ? 2 : clause.operands.size()); ++i) {
      // A smooth cut takes its cutter both as it is and negated.
      const glsl::Clause& operand = formula[clause.operands[i]];
      is_chosen_among[operand.op == glsl::Op::negate ? operand.operands[0] : clause.operands[i]] = true;
    }
  }
  const std::vector<std::uint32_t> dominators = glsl::dominators_of(formula);
  std::vector<Candidate> candidates{{dominators.back(), 0}};
  std::vector<std::size_t> owners(formula.size());
  for (std::uint32_t clause = dominators.back(); clause-- > 0;) {
    owners[clause] = owners[dominators[clause]];
    if (is_chosen_among[clause] && !formula[clause].is_flag && !formula[clause].operands.empty()) {
      candidates.push_back({clause, owners[clause]});
      owners[clause] = candidates.size() - 1;
    }
    candidates[owners[clause]].cost += glsl::cost_of(formula[clause]);
  }
  return candidates;
}

struct Choice {
  std::vector<Guard> guards;  ///< In the order of their clauses.
  double work = 0;            ///< That is left, on average.
};

/// Each next guard is the one that saves most.
Choice choose_guards(const glsl::Formula& formula, std::span<const Usage> usage, float stand_in) {
  std::vector<Candidate> candidates = candidates_in(formula);
  const auto for_each_saving = [&](auto visit) {
    for (Candidate& inner : candidates) {
      for (auto outer = static_cast<std::size_t>(&inner - candidates.data()); outer != 0;
           outer = candidates[outer].outer) {
        const double share = usage[candidates[outer].clause].idle_share;
        if (share <= inner.skipped_share) break;
        visit(outer, inner, share);
      }
    }
  };
  Choice choice;
  while (choice.guards.size() < most_guards) {
    std::vector<double> savings(candidates.size());
    for_each_saving([&](std::size_t outer, const Candidate& inner, double share) {
      savings[outer] += inner.cost * (share - inner.skipped_share);
    });
    const auto best = static_cast<std::size_t>(std::ranges::max_element(savings) - savings.begin());
    if (savings[best] < 2 * guard_cost) break;
    for_each_saving([&](std::size_t outer, Candidate& inner, double share) {
      if (outer == best) inner.skipped_share = share;
    });
    const Usage& own = usage[candidates[best].clause];
    choice.guards.push_back(
        {candidates[best].clause, own.idle_level >= own.busy_level ? stand_in : -stand_in});
    choice.work += guard_cost;
  }
  for (const Candidate& candidate : candidates) choice.work += candidate.cost * (1 - candidate.skipped_share);
  std::ranges::sort(choice.guards, {}, &Guard::clause);
  return choice;
}

/// A clause may be left out only where it loses both with its own values and with its stand-in.
std::array<std::uint32_t, Ranges::most_boxes> needs_in(Ranges& ranges, std::span<const Bounds<float>> boxes,
                                                       std::span<const Guard> guards) {
  constexpr int most_trials = 4;
  std::vector<Ranges::Widening> idle;
  ranges.record(boxes);
  for (const std::vector<Ranges::Boxes>& needs = ranges.find_needs(); const auto& [clause, stand_in] : guards)
    idle.push_back({clause, stand_in, ~needs[clause]});
  Ranges::Boxes unproven = ~0U;
  for (int trial = 0; trial < most_trials && unproven != 0; ++trial) {
    ranges.record(boxes, idle);
    unproven = 0;
    for (const std::vector<Ranges::Boxes>& needs = ranges.find_needs(); Ranges::Widening& own : idle) {
      unproven |= own.boxes & needs[own.clause];
      own.boxes &= ~needs[own.clause];
    }
  }
  std::array<std::uint32_t, Ranges::most_boxes> words{};
  for (std::size_t i = 0; i < words.size(); ++i) {
    for (std::size_t guard = 0; guard < idle.size(); ++guard)
      words[i] |= ((~idle[guard].boxes | unproven) >> i & 1U) << guard;
  }
  return words;
}

/// Those of `needs` that hold a point for which the values give no step.
std::vector<std::uint32_t> cubes_near_surface(const Shortcuts& shortcuts) {
  const CubeGrid<float>& values = shortcuts.values;
  std::vector<bool> is_near(shortcuts.needs.cubes.size());
  for (std::uint32_t index = 0; index < values.cubes.size(); ++index) {
    if (abs(values.cubes[index]) < shortcuts.least_value + shortcuts.lipschitz * values.side)
      is_near[shortcuts.needs.index_of(halves(values.place_of(index)))] = true;
  }
  std::vector<std::uint32_t> near;
  for (std::uint32_t index = 0; index < is_near.size(); ++index) {
    if (is_near[index]) near.push_back(index);
  }
  return near;
}

}  // namespace

void prune_function(const glsl::Routine& whole, const glsl::Formula& formula, Shortcuts& shortcuts) {
  const CubeGrid<float>& values = shortcuts.values;
  CubeGrid<std::uint32_t>& needs = shortcuts.needs = {values.corner, 2 * values.side, halves(values.counts)};
  needs.cubes.assign(values.cubes.size() / 8, ~0U);
  const std::vector<std::uint32_t> near = cubes_near_surface(shortcuts);
  if (near.empty()) return;
  std::vector<Bounds<float>> boxes;
  boxes.reserve(near.size());
  for (const std::uint32_t index : near)
    boxes.push_back(Bounds<float>::around(needs.center_of(cast<float>(needs.place_of(index))),
                                          splat(cube_overlap * needs.side / 2)));

  const float stand_in = stand_in_sizes * max(needs.side * largest(cast<float>(needs.counts)), 1.0F);
  const auto [guards, work] = choose_guards(formula, usage_of(formula, boxes), stand_in);
  double whole_work = 0;
  for (const glsl::Clause& clause : formula) whole_work += glsl::cost_of(clause);
  if (work > worthwhile_work * whole_work) return;
  parallel_chunks(near.size(), cubes_for_a_task, [&](std::size_t begin, std::size_t end) {
    Ranges ranges(formula);
    for (std::size_t first = begin; first < end; first += Ranges::most_boxes) {
      const std::size_t count = std::min(Ranges::most_boxes, end - first);
      const auto words = needs_in(ranges, std::span(boxes).subspan(first, count), guards);
      for (std::size_t i = 0; i < count; ++i) needs.cubes[near[first + i]] = words[i];
    }
  });
  shortcuts.pruned = whole.with_code(glsl::guarded_code(formula, guards));
}

}  // namespace octaray::sdf
