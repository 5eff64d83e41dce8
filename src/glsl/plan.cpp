#include "glsl/plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "glsl/limits.h"

namespace octaray::glsl {

using Kind = Statement::Kind;

Plan::Plan(const Code& code)
    : code_(code),
      uses_(code.graph.size()),
      steps_(code.statements.size() + 1),
      memory_size_(code.memory_size) {
  nest();
  count_uses();
  pin();
  place();
  lay_out();
  find_variation();
  add_up_costs();
}

void Plan::nest() {
  std::uint32_t open = nowhere;
  for (std::uint32_t at = 0; at < code_.statements.size(); ++at) {
    const Statement& statement = code_.statements[at];
    steps_[at].inside = open;
    if (statement.kind == Kind::open_block || statement.kind == Kind::open_loop) open = at;
    if (statement.kind == Kind::close_block || statement.kind == Kind::close_loop) {
      steps_[open].close = at;
      open = steps_[open].inside;
    }
    if (statement.kind != Kind::exit) continue;
    steps_[statement.region].exits.push_back(at);
    for (std::uint32_t left = open; left != statement.region; left = steps_[left].inside)
      steps_[left].is_escaped = true;
  }
}

/// Calls `visit(node, statement)` for what the statements and the outputs need.
void Plan::for_each_root(auto visit) const {
  for (std::uint32_t at = 0; at < code_.statements.size(); ++at) {
    const Statement& statement = code_.statements[at];
    if (statement.kind == Kind::exit) visit(statement.condition, at);
    if (statement.kind != Kind::store) continue;
    visit(statement.address, at);
    visit(statement.value, at);
  }
  for (const Id output : code_.outputs) visit(output, static_cast<std::uint32_t>(code_.statements.size()));
}

void Plan::count_uses() {
  std::vector<Id> waiting;
  for_each_root([&](Id id, std::uint32_t /*statement*/) { waiting.push_back(id); });
  std::size_t operations = code_.statements.size();
  while (!waiting.empty()) {
    const Id id = waiting.back();
    waiting.pop_back();
    if (uses_[id].count++ > 0) continue;
    const Node& node = code_.graph[id];
    if (node.op == Op::refusal) throw Refusal(code_.graph.refusal(id));
    waiting.insert(waiting.end(), node.operands.begin(), node.operands.end());
    if (node.rate == Rate::per_call) operations += node.op == Op::table ? node.operands.size() : 1;
  }
  if (operations > limits::glsl_operations) {
    throw Refusal{0, fmt::format("with its calls inlined, the code has more than {} operations",
                                 limits::glsl_operations)};
  }
}

/// Moves a node's place back to one that is passed on the way to both it and the statement.
void Plan::need_at(Id id, std::uint32_t statement) {
  std::uint32_t& place = uses_[id].place;
  const std::uint32_t later = place == nowhere ? statement : std::max(place, statement);
  place = std::min(place, statement);
  while (steps_[place].inside != nowhere && steps_[steps_[place].inside].close < later)
    place = steps_[place].inside;
}

/// What statements and merges need has its place to begin with.
void Plan::pin() {
  const Graph& graph = code_.graph;
  for_each_root([this](Id id, std::uint32_t statement) { need_at(id, statement); });
  for (Id id = 0; id < graph.size(); ++id) {
    const Node& node = graph[id];
    if (uses_[id].count == 0 || !is_pinned(node.op)) continue;
    const std::uint32_t cause = node.earliest - 1;
    if (node.op == Op::load) {
      need_at(node.operands[0], cause);
      continue;
    }
    Step& region = steps_[node.op == Op::carried ? cause : code_.statements[cause].region];
    region.merged.push_back(id);
    const std::vector<std::uint32_t> ends =
        node.op == Op::carried ? std::vector{cause, region.close} : region.exits;
    for (std::size_t i = 0; i < ends.size(); ++i) need_at(node.operands[i], ends[i]);
  }
}

/// Each node goes as late as its users allow, and then out of every loop that it can leave (Click, 1995).
void Plan::place() {
  const Graph& graph = code_.graph;
  for (Id id = graph.size(); id-- > 0;) {
    const Node& node = graph[id];
    Use& use = uses_[id];
    if (use.count == 0 || is_pinned(node.op) || node.rate != Rate::per_call) continue;
    for (std::uint32_t outer = steps_[use.place].inside; outer != nowhere && outer >= node.earliest;
         outer = steps_[outer].inside) {
      if (code_.statements[outer].kind == Kind::open_loop) use.place = outer;
    }
    const bool rounds = node.op == Op::floor || node.op == Op::to_signed || node.op == Op::to_unsigned ||
                        node.op == Op::int_multiply || node.op == Op::bit_xor;
    for (const Id operand : node.operands) {
      need_at(operand, use.place);
      uses_[operand].is_delicate =
          uses_[operand].is_delicate || (!node.is_flag && (use.is_delicate || rounds));
    }
  }
}

void Plan::lay_out() {
  const Graph& graph = code_.graph;
  for (Id id = 0; id < graph.size(); ++id) {
    const Node& node = graph[id];
    if (uses_[id].count == 0 || is_pinned(node.op) || node.op == Op::constant) continue;
    const auto size = static_cast<std::uint32_t>(node.op == Op::table ? node.operands.size() : 1);
    if (node.rate != Rate::per_call) {
      frame_nodes_.push_back(id);
      uses_[id].offset = std::exchange(frame_size_, frame_size_ + size);
      continue;
    }
    steps_[uses_[id].place].nodes.push_back(id);
    if (node.op == Op::table) uses_[id].offset = std::exchange(memory_size_, memory_size_ + size);
  }
}

bool Plan::diverges(std::uint32_t block) const {
  return std::any_of(steps_[block].exits.begin(), steps_[block].exits.end(), [&](std::uint32_t exit) {
    bool lanes_wait = false;
    for (std::uint32_t left = steps_[exit].inside; left != block; left = steps_[left].inside)
      lanes_wait = lanes_wait || steps_[left].diverges;
    return lanes_wait || uses_[code_.statements[exit].condition].varies;
  });
}

bool Plan::varies(Id id) const {
  const Node& node = code_.graph[id];
  if (node.op == Op::input || node.op == Op::load) return true;
  if (node.op == Op::result) {
    const std::uint32_t block = code_.statements[node.earliest - 1].region;
    if (steps_[block].diverges) return true;
  }
  return std::ranges::any_of(node.operands, [this](Id other) { return uses_[other].varies; });
}

void Plan::find_variation() {
  for (bool changed = true; changed;) {
    changed = false;
    const auto update = [&](bool& known, bool found) {
      changed = std::exchange(known, found) != found || changed;
    };
    for (Id id = 0; id < uses_.size(); ++id) {
      const Node& node = code_.graph[id];
      if (uses_[id].count == 0 || uses_[id].varies) continue;
      if (node.op == Op::result) {
        const std::uint32_t block = code_.statements[node.earliest - 1].region;
        update(steps_[block].diverges, steps_[block].diverges || diverges(block));
      }
      update(uses_[id].varies, varies(id));
    }
    for (auto at = static_cast<std::uint32_t>(steps_.size()); at-- > 0;)
      update(steps_[at].diverges, steps_[at].diverges || diverges(at));
  }
}

void Plan::add_up_costs() {
  constexpr double a_loop = 1000;
  double total = 0;
  for (std::size_t at = 0; at < steps_.size(); ++at) {
    std::size_t own = 0;
    for (const Id id : steps_[at].nodes) own += static_cast<std::size_t>(cost_of(code_.graph[id].op));
    const Kind kind = at < code_.statements.size() ? code_.statements[at].kind : Kind::nothing;
    if (kind == Kind::load || kind == Kind::store) own += 4;
    cost_ += own;
    total += static_cast<double>(own) + (kind == Kind::open_loop ? a_loop : 0);
    steps_[at].cost_before = total;
  }
}

}  // namespace octaray::glsl
