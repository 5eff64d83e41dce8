#include "glsl/flow.h"

#include <algorithm>
#include <ranges>

namespace octaray::glsl {
namespace {

using Kind = Statement::Kind;

/// Up to this cost, computing both sides of a branch beats keeping track of it.
constexpr std::size_t cheap_branch = 16;

}  // namespace

std::size_t Flow::open_block() {
  open_.push_back({next(), variables.size()});
  statements_.push_back({Kind::open_block});
  return open_.size() - 1;
}

void Flow::exit(std::size_t block, Id condition) {
  if (!is_reachable_ || graph_->constant(condition) == 0U) return;
  OpenBlock& target = open_[block];
  target.arrivals.emplace_back(variables.data(), variables.data() + target.variable_count);
  effort_ += target.variable_count;
  statements_.push_back({Kind::exit, target.start, condition});
  is_reachable_ = !graph_->constant(condition);
}

Id Flow::merged(const OpenBlock& block, std::size_t variable) {
  const Id first = block.arrivals.front()[variable];
  const bool is_same = std::ranges::all_of(
      block.arrivals, [&](const std::vector<Id>& held) { return held[variable] == first; });
  if (is_same && (*graph_)[first].earliest <= block.start) return first;
  auto values = block.arrivals |
                std::views::transform([&](const std::vector<Id>& held) { return held[variable]; }) |
                std::ranges::to<std::vector>();
  return graph_->pin(Op::result, std::move(values), next(), next());
}

void Flow::close_block() {
  exit(open_.size() - 1);
  OpenBlock block = std::move(open_.back());
  open_.pop_back();
  is_reachable_ = !block.arrivals.empty();
  const Statement& last = statements_.back();
  // A block that is only left at its end need not exist.
  if (block.arrivals.size() == 1 && last.kind == Kind::exit && last.region == block.start) {
    statements_.pop_back();
    statements_[block.start].kind = Kind::nothing;
    if (next() == block.start + 1) statements_.pop_back();
    variables = std::move(block.arrivals.front());
    return;
  }
  statements_.push_back({Kind::close_block, block.start});
  for (std::size_t i = 0; is_reachable_ && i < block.variable_count; ++i) variables[i] = merged(block, i);
}

void Flow::branch(Id condition, const std::function<void()>& yes, const std::function<void()>& no) {
  if (const auto known = graph_->constant(condition)) return *known != 0 ? yes() : no();
  const std::size_t cost_before = graph_->cost();
  const std::size_t whole = open_block();
  exit(open_block(), graph_->opposite(condition));
  yes();
  exit(whole);
  close_block();
  no();

  constexpr std::uint32_t own_statements = 5;
  const OpenBlock& block = open_.back();
  const bool is_plain = block.arrivals.size() == 1 && next() == block.start + own_statements;
  if (!is_plain || graph_->cost() - cost_before > cheap_branch) return close_block();
  for (std::size_t i = 0; i < variables.size(); ++i) {
    const Id chosen = block.arrivals.front()[i];
    if (chosen != variables[i]) variables[i] = graph_->make(Op::select, {condition, chosen, variables[i]});
  }
  statements_.resize(block.start);
  open_.pop_back();
}

void Flow::loop(const std::vector<std::size_t>& changed, int line, const std::function<void()>& body) {
  const std::uint32_t start = next();
  statements_.push_back({.kind = Kind::open_loop, .line = line});
  std::vector<Id> carried;
  carried.reserve(changed.size());
  for (const std::size_t i : changed)
    carried.push_back(variables[i] = graph_->pin(Op::carried, {variables[i]}, graph_->size(), next()));
  body();
  for (std::size_t i = 0; i < changed.size(); ++i)
    graph_->close_cycle(carried[i], is_reachable_ ? variables[changed[i]] : carried[i]);
  statements_.push_back({Kind::close_loop, start, graph_->flag(is_reachable_)});
  is_reachable_ = false;
}

Id Flow::load(Id address) {
  const Id value = graph_->pin(Op::load, {address}, graph_->size(), next() + 1);
  statements_.push_back({.kind = Kind::load, .address = address, .value = value});
  return value;
}

void Flow::store(Id address, Id value) {
  statements_.push_back({.kind = Kind::store, .address = address, .value = value});
}

}  // namespace octaray::glsl
