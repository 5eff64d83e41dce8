#include "glsl/nan_sources.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <iterator>

namespace octaray::glsl {

NanSources::NanSources(const Graph& graph) : graph_(graph) {
  for (Id id = 0; id < graph.size(); ++id) {
    is_never_negative_.push_back(is_never_negative(graph[id]));
    sources_.push_back(sources_of(id));
  }
}

bool NanSources::covers(Id a, Id b) const { return std::ranges::includes(sources_[a], sources_[b]); }

bool NanSources::is_never_negative(const Node& node) const {
  const auto holds = [this](Id id) -> bool { return is_never_negative_[id]; };
  switch (node.op) {
    case Op::constant: return std::bit_cast<float>(node.immediate) >= 0;
    case Op::abs:
    case Op::sqrt:
    case Op::exp2: return true;
    case Op::multiply:
      return node.operands[0] == node.operands[1] || std::ranges::all_of(node.operands, holds);
    case Op::add:
    case Op::min: return std::ranges::all_of(node.operands, holds);
    // Either may be NaN, and leave the other.
    case Op::max:
      return std::ranges::any_of(node.operands, [&](Id id) { return holds(id) && sources_[id].empty(); });
    default: return false;
  }
}

/// Overflow takes a loop or a power, and those are sources anyway.
bool NanSources::is_source(const Node& node) const {
  const auto has_sources = [this](Id id) { return !sources_[id].empty(); };
  switch (node.op) {
    case Op::constant: return !std::isfinite(std::bit_cast<float>(node.immediate));
    case Op::sqrt: return !is_never_negative_[node.operands[0]];
    case Op::divide: return graph_.constant_number(node.operands[1]).value_or(0) == 0;
    case Op::select: return has_sources(node.operands[1]) || has_sources(node.operands[2]);
    case Op::input:
    case Op::uniform:
    case Op::add:
    case Op::subtract:
    case Op::multiply:
    case Op::negate:
    case Op::abs:
    case Op::floor:
    case Op::trunc:
    case Op::round:
    case Op::sin:
    case Op::cos:
    case Op::from_signed:
    case Op::from_unsigned: return false;
    default: return true;
  }
}

std::vector<Id> NanSources::sources_of(Id id) const {
  // A node with more stands for them, so that the lists stay short.
  constexpr std::size_t most_sources = 16;
  const Node& node = graph_[id];
  if (node.op == Op::min || node.op == Op::max) {
    const Id a = node.operands[0];
    const Id b = node.operands[1];
    if (covers(a, b)) return sources_[b];
    return covers(b, a) ? sources_[a] : std::vector{id};
  }
  if (is_source(node)) return {id};
  std::vector<Id> all;
  if (node.op == Op::select || node.op == Op::from_signed || node.op == Op::from_unsigned) return all;
  for (const Id operand : node.operands) {
    std::vector<Id> more;
    std::ranges::set_union(all, sources_[operand], std::back_inserter(more));
    all = std::move(more);
  }
  return all.size() > most_sources ? std::vector{id} : all;
}

}  // namespace octaray::glsl
