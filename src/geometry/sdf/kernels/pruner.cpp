#include "geometry/sdf/kernels/pruner.h"

#include <algorithm>

#include "geometry/limits.h"

namespace octaray::sdf {
namespace {

constexpr std::uint32_t no_join = 0xffffffffU;

/// A far operand can reach the surface only down a chain of ever nearer ones. A link that descends k u^2
/// passes on 1 - u of a change, and 1 - u <= exp(-2.45 u^2), so from this many widths k above the window
/// the surface moves by less than 2.3e-5 k.
constexpr float fading_widths = 4;

Interval widened(const Interval& window, float factor, float margin) {
  const Float reach = min(max(abs(window.low), abs(window.high)) * factor + margin, unlimited);
  return {-reach, reach};
}

/// The values of a modifier's operand that may end up in a window.
Interval window_under(const Node& modifier, const Interval& window) {
  if (const auto* inflate = std::get_if<Inflate>(&modifier.kernel))
    return widened(window, 1, inflate->amplitude);
  if (const auto* displace = std::get_if<Displace>(&modifier.kernel))
    return widened(window, 1, displace->amplitude);
  // Raising a magnitude keeps it beyond a window only if that is about 0.
  return std::holds_alternative<Remeasure>(modifier.kernel) ? widened(window, 1, 0) : window;
}

}  // namespace

Mask Pruner::survey(std::span<const Node> nodes, const Program& program, const Float3& center, Float radius,
                    Float reach) {
  nodes_ = nodes;
  program_ = &program;
  reach_ = reach;
  const Interval range = tape_.record(nodes, program, center, radius);
  solid_ = range.high < -reach;
  return ~((range.low > reach) | solid_);
}

/// Turns the demand on a join, in `operands[0]`, into those on its two operands. Returns the lanes that keep
/// both.
template <bool for_all>
Mask Pruner::divide(const Join& join, std::size_t position, Demand* operands) const {
  // An intersection is the union of the negated operands.
  const auto as_union = [&](const Interval& range) { return join.intersects ? range.negated() : range; };
  const Demand demand = operands[0];
  const Interval a = as_union(tape_.range(tape_.first_operand(position)));
  const Interval b = as_union(tape_.range(position - 1));
  const Interval window = as_union(demand.window);
  const std::uint32_t node = program_->code[position];
  const Float fading_level = demand.join == node
                                 ? demand.fading_level
                                 : window.high + (join.linear == 0 ? fading_widths * join.width : unlimited);

  // A seam is closed only if both operands are there, also in a region that ends just short of it.
  const Node& own = nodes_[node];
  const Float losing_margin = own.seam == Seam::none ? join.width : reach_ * (2 / own.scene_units);

  // Above this an operand cannot matter: it loses by a whole width, or the join of the two is above the
  // window.
  const auto ceiling_beside = [&](const Interval& other) {
    const Float excess = clamp((other.low - window.high) * (4 * join.quadratic), 0.0F, 1.0F);
    return min(window.high + join.width * square(1.0F - sqrt(excess)), other.high + losing_margin);
  };
  const Float a_ceiling = ceiling_beside(b);
  const Float b_ceiling = ceiling_beside(a);
  const auto needed = [&](const Interval& operand, Float ceiling, const Interval& other) {
    const Mask matters =
        demand.wanted & (demand.untouchable | ~((operand.low >= ceiling) | (other.high < window.low)));
    return for_all ? demand.wanted & Mask(any(matters)) : matters;
  };
  const Mask keeps_b = needed(b, b_ceiling, a);
  const Mask keeps_a = needed(a, a_ceiling, b) | (demand.wanted & ~keeps_b);
  const Mask both = keeps_a & keeps_b;
  // Each ceiling counts on the other operand's lower bound, so pruning must not take that operand below it.
  const auto window_under = [&](Float ceiling, const Interval& operand) {
    const Float level = max(ceiling, clamp(operand.low, window.low, window.high + join.width));
    return as_union({window.low, select(both, level, window.high)});
  };
  operands[0] = {window_under(min(a_ceiling, fading_level), a), fading_level, node, keeps_a,
                 demand.untouchable};
  operands[1] = {window_under(b_ceiling, b), fading_level, no_join, keeps_b, demand.untouchable};
  return both;
}

/// Walks from the result back to the leaves. Each instruction takes the top demand and leaves its operands'.
template <bool for_all>
void Pruner::mark(Mask chosen) {
  kept_.clear();
  Demand* top = demands_.data();
  *top = {{-reach_, reach_}, 0.0F, no_join, chosen, Mask(false)};
  for (std::size_t end = program_->code.size(); end > 0;) {
    const std::size_t position = --end;
    const std::uint32_t number = program_->code[position];
    const Node& node = nodes_[number];
    Mask kept = top->wanted;
    if (none(kept) || node.role == Role::primitive || node.role == Role::enter) {
      end = tape_.start(position);
      top -= end > 0 ? 1 : 0;
    } else if (const auto* join = std::get_if<Join>(&node.kernel)) {
      kept = divide<for_all>(*join, position, top++);
    } else if (node.role == Role::modifier) {
      top->window = window_under(node, top->window);
      top->join = no_join;
    } else {
      // A morph weighs both operands at any value. On leaving a warp, the lower demand is for entering it.
      const bool leaves_warp = node.role == Role::leave;
      top->window = widened(top->window, 1 / abs(node.gain), leaves_warp ? 0 : unlimited);
      top->join = no_join;
      if (leaves_warp)
        top->untouchable = top->untouchable | tape_.holds_several_copies(tape_.start(position));
      top[1] = top[0];
      ++top;
    }
    if (any(kept)) kept_.push_back({number, bits(kept)});
  }
  std::ranges::reverse(kept_);
}

void Pruner::prune_for_all(Mask chosen, Program& pruned) {
  mark<true>(chosen);
  pruned.code.clear();
  for (const Kept& kept : kept_) pruned.code.push_back(kept.node);
  pruned.summarize(nodes_);
}

void Pruner::prune_for_each(Mask chosen, std::span<Program> pruned) {
  mark<false>(chosen);
  std::vector<std::uint32_t> code(kept_.size());
  for_each_lane(chosen, [&](int region) {
    std::size_t size = 0;
    for (const Kept& kept : kept_) {
      code[size] = kept.node;
      size += kept.lanes >> region & 1U;
    }
    Program& program = pruned[static_cast<std::size_t>(region)];
    program.code.assign(code.data(), code.data() + size);
    program.summarize(nodes_);
  });
}

Program Pruner::beyond_core(const FieldCode& field, float margin) {
  nodes_ = field.nodes;
  program_ = &field.whole;
  reach_ = 0.5F * margin;
  tape_.record_beyond_core(nodes_, field.whole, margin);
  Program pruned;
  prune_for_all(first_lanes(1), pruned);
  return pruned;
}

}  // namespace octaray::sdf
