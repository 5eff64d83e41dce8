#include "glsl/guarded_code.h"

#include <algorithm>

#include "glsl/plan.h"
#include "glsl/term.h"

namespace octaray::glsl {
namespace {

/// Gives each guard a block, inside that of the nearest guard that dominates it. The plan then sinks into
/// each block whatever is used nowhere else.
class GuardWriter {
 public:
  GuardWriter(const Formula& formula, std::span<const Guard> guards)
      : formula_(formula), guards_(guards), members_(guards.size() + 1), nodes_(formula.size()) {
    const std::vector<std::uint32_t> dominators = dominators_of(formula);
    std::vector<std::size_t> owners(formula.size(), guards.size());
    for (std::size_t clause = formula.size() - 1; clause-- > 0;) {
      const std::size_t guard = guard_of(dominators[clause]);
      owners[clause] = guard < guards.size() ? guard : owners[dominators[clause]];
    }
    for (std::uint32_t clause = 0; clause < formula.size(); ++clause)
      members_[owners[clause]].push_back(clause);
  }

  Code write() {
    code_.input_count = 4;
    write_members(guards_.size());
    code_.statements = flow_.statements();
    code_.outputs = {nodes_.back()};
    return std::move(code_);
  }

 private:
  [[nodiscard]] std::size_t guard_of(std::uint32_t clause) const {
    return static_cast<std::size_t>(std::ranges::find(guards_, clause, &Guard::clause) - guards_.begin());
  }

  void write_members(std::size_t owner) {
    for (const std::uint32_t clause : members_[owner]) {
      const std::size_t guard = guard_of(clause);
      nodes_[clause] = guard < guards_.size() ? write_guarded(guard) : node_of(formula_[clause]);
    }
  }

  Id write_guarded(std::size_t guard) {
    Graph& graph = code_.graph;
    const Term needs{&graph, graph.make(Op::input, {}, 3)};
    flow_.variables.push_back(graph.number(guards_[guard].stand_in));
    const std::size_t block = flow_.open_block();
    flow_.exit(block, apply(Op::int_equal, needs & (1U << guard), 0U).id);
    write_members(guard);
    flow_.variables.back() = node_of(formula_[guards_[guard].clause]);
    flow_.close_block();
    const Id value = flow_.variables.back();
    flow_.variables.pop_back();
    return value;
  }

  Id node_of(const Clause& clause) {
    Graph& graph = code_.graph;
    if (clause.op == Op::constant)
      return clause.is_flag ? graph.flag(clause.immediate != 0) : graph.word(clause.immediate);
    Terms operands;
    for (const std::uint32_t operand : clause.operands) operands.push_back({&graph, nodes_[operand]});
    return clause.is_blend ? blend(operands[0], operands[1], operands[2]).id
                           : graph.make(clause.op, ids_of(operands), clause.immediate);
  }

  const Formula& formula_;
  std::span<const Guard> guards_;
  std::vector<std::vector<std::uint32_t>> members_;  ///< For each guard, and then for the whole.
  std::vector<Id> nodes_;
  Code code_;
  Flow flow_{code_.graph};
};

}  // namespace

std::vector<std::uint32_t> dominators_of(const Formula& formula) {
  const auto last = static_cast<std::uint32_t>(formula.size() - 1);
  constexpr std::uint32_t unseen = 0;
  std::vector<std::uint32_t> dominators(formula.size(), unseen);
  dominators[last] = last;
  for (std::uint32_t user = last; user > 0; --user) {
    for (const std::uint32_t operand : formula[user].operands) {
      std::uint32_t& common = dominators[operand];
      if (common == unseen) common = user;
      for (std::uint32_t other = user; other != common;) {
        std::uint32_t& earlier = other < common ? other : common;
        earlier = dominators[earlier];
      }
    }
  }
  return dominators;
}

Code guarded_code(const Formula& formula, std::span<const Guard> guards) {
  return GuardWriter(formula, guards).write();
}

}  // namespace octaray::glsl
