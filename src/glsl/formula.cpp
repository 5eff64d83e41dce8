#include "glsl/formula.h"

#include <algorithm>
#include <cmath>

#include "glsl/walker.h"

namespace octaray::glsl {
namespace {

constexpr std::size_t most_unrolled_operations = 60'000;

/// Every value is a node of a new graph.
class Unroller final : public Algebra {
 public:
  Value constant(std::uint32_t bits, bool is_flag) override {
    return is_flag ? graph.flag(bits != 0) : graph.word(bits);
  }
  [[nodiscard]] std::optional<std::uint32_t> known(Value value) const override {
    return graph.constant(value);
  }

  Value compute(Op op, std::span<const Value> operands, std::uint32_t immediate) override {
    if (op == Op::load) {
      wants_to_stop = true;
      return operands[0];
    }
    if (op == Op::look_up) return graph.pick(operands[0], {operands.begin() + 1, operands.end()});
    return graph.make(op, {operands.begin(), operands.end()}, immediate);
  }
  void store(Value /*address*/, Value /*value*/) override { wants_to_stop = true; }

  Graph graph;
};

/// `scale` times a node, plus `offset`.
struct Linear {
  Id base;
  float scale = 1;
  float offset = 0;
};

Linear as_linear(const Graph& graph, Id id) {
  for (Linear linear{id};; linear.base = graph[linear.base].operands[0]) {
    const Node& node = graph[linear.base];
    const std::optional<float> number =
        node.operands.size() < 2 ? std::nullopt : graph.constant_number(node.operands[1]);
    if (!number || (node.op != Op::add && node.op != Op::multiply && node.op != Op::divide)) return linear;
    if (node.op == Op::add) linear.offset += linear.scale * *number;
    if (node.op == Op::multiply) linear.scale *= *number;
    if (node.op == Op::divide) linear.scale /= *number;
  }
}

/// For a number less a multiple of its own rounding.
void limit_remainder(const Graph& graph, Clause& difference) {
  constexpr float rounding = 1e-5F;
  const Linear number = as_linear(graph, difference.operands[0]);
  const Linear multiple = as_linear(graph, difference.operands[1]);
  const Node& whole = graph[multiple.base];
  if (whole.op != Op::floor && whole.op != Op::round) return;
  const Linear rounded = as_linear(graph, whole.operands[0]);
  if (rounded.base != number.base || std::abs(multiple.scale * rounded.scale / number.scale - 1) > rounding)
    return;
  const float start = number.offset - multiple.offset -
                      multiple.scale * (rounded.offset + (whole.op == Op::round ? 0.5F : 0));
  difference.least = std::min(start, start + multiple.scale);
  difference.most = std::max(start, start + multiple.scale);
}

std::optional<Id> other_factor(const Graph& graph, Id product, Id factor) {
  const Node& node = graph[product];
  if (node.op != Op::multiply || !std::ranges::contains(node.operands, factor)) return std::nullopt;
  return node.operands[node.operands[0] == factor ? 1 : 0];
}

/// The operands that `blend` was given, if it made this sum.
std::optional<std::vector<Id>> blended(const Graph& graph, Id rest, Id added) {
  if (graph[rest].op != Op::subtract) return std::nullopt;
  const Id from = graph[rest].operands[0];
  const std::optional<Id> share = other_factor(graph, graph[rest].operands[1], from);
  const std::optional<Id> to = share ? other_factor(graph, added, *share) : std::nullopt;
  return share && to ? std::optional(std::vector{from, *to, *share}) : std::nullopt;
}

/// Its operands are still nodes.
Clause clause_of(const Graph& graph, Id id) {
  const Node& node = graph[id];
  Clause clause{
      .op = node.op, .is_flag = node.is_flag, .immediate = node.immediate, .operands = node.operands};
  if (node.op == Op::divide) clause.operands.resize(2);
  if (node.op == Op::subtract) limit_remainder(graph, clause);
  for (std::size_t i = 0; i < 2 && node.op == Op::add; ++i) {
    if (auto operands = blended(graph, node.operands[i], node.operands[1 - i]))
      return {.op = Op::add, .is_blend = true, .operands = std::move(*operands)};
  }
  return clause;
}

}  // namespace

std::optional<Formula> formula_of(const Routine& routine) {
  Unroller unroller;
  const auto outputs = walk(routine, unroller, most_unrolled_operations);
  if (!outputs) return std::nullopt;
  std::vector<std::optional<Clause>> used(outputs->front() + 1);
  used.back().emplace();
  for (auto id = static_cast<Id>(used.size()); id-- > 0;) {
    if (!used[id]) continue;
    for (const Id operand : used[id].emplace(clause_of(unroller.graph, id)).operands) used[operand].emplace();
  }
  Formula formula;
  std::vector<std::uint32_t> positions;
  for (std::optional<Clause>& clause : used) {
    positions.push_back(static_cast<std::uint32_t>(formula.size()));
    if (!clause) continue;
    for (std::uint32_t& operand : clause->operands) operand = positions[operand];
    formula.push_back(std::move(*clause));
  }
  return formula;
}

int cost_of(const Clause& clause) { return clause.is_blend ? 3 : cost_of(clause.op); }

}  // namespace octaray::glsl
