#include "glsl/graph.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace octaray::glsl {
namespace {

bool commutes(Op op) {
  return op == Op::add || op == Op::multiply || op == Op::min || op == Op::max || op == Op::int_add ||
         op == Op::int_multiply || is_bitwise(op);
}

/// The second operand that leaves the first as it is.
std::optional<std::uint32_t> neutral(Op op) {
  switch (op) {
    case Op::multiply:
    case Op::divide: return std::bit_cast<std::uint32_t>(1.0F);
    case Op::int_multiply: return 1;
    case Op::bit_and: return all_ones;
    case Op::add:
    case Op::subtract:
    case Op::int_add:
    case Op::int_subtract:
    case Op::bit_or:
    case Op::bit_xor: return 0;
    default: return {};
  }
}

}  // namespace

Id Graph::number(float value) { return word(std::bit_cast<std::uint32_t>(value)); }

std::optional<std::uint32_t> Graph::constant(Id id) const {
  return nodes_[id].op == Op::constant ? std::optional(nodes_[id].immediate) : std::nullopt;
}

std::optional<float> Graph::constant_number(Id id) const {
  return constant(id) ? std::optional(std::bit_cast<float>(nodes_[id].immediate)) : std::nullopt;
}

Id Graph::intern(Node node) {
  const auto [entry, is_new] =
      known_.try_emplace({node.op, node.is_flag, node.immediate, node.operands}, size());
  if (!is_new) return entry->second;
  if (node.rate == Rate::per_call) cost_ += static_cast<std::size_t>(cost_of(node.op));
  nodes_.push_back(std::move(node));
  return entry->second;
}

/// Like a GPU's compiler, this takes no notice of what infinities and NaN would have done.
std::optional<Id> Graph::simpler(Op op, Id a, Id b) {
  const std::optional<std::uint32_t> second = constant(b);
  if (second && second == neutral(op)) return a;
  if (second == 0U && (op == Op::multiply || op == Op::int_multiply || op == Op::bit_and)) return b;
  if (second == all_ones && op == Op::bit_or) return b;
  if (op == Op::multiply && constant_number(b) == -1.0F) return make(Op::negate, {a});
  if (op == Op::subtract && constant(a) == 0U) return make(Op::negate, {b});
  if (op == Op::subtract && a == b) return word(0);
  if (op == Op::add || op == Op::subtract) {
    const Op other = op == Op::add ? Op::subtract : Op::add;
    if (nodes_[b].op == Op::negate) return make(other, {a, nodes_[b].operands[0]});
  }
  if (op == Op::bit_xor && nodes_[a].op == Op::bit_xor && nodes_[a].operands[1] == b)
    return nodes_[a].operands[0];
  if (op == Op::divide && nodes_[b].rate != Rate::per_call && nodes_[a].rate == Rate::per_call)
    return make(Op::divide, {a, b, make(Op::divide, {number(1), b})});
  return second ? with_constant(op, a, *constant_number(b)) : std::nullopt;
}

std::optional<Id> Graph::with_constant(Op op, Id a, float b) {
  constexpr float least_hash_factor = 1000;
  const Op inner = nodes_[a].op;
  if (op == Op::subtract) return make(Op::add, {a, number(-b)});
  if ((op != Op::add && op != Op::multiply) || nodes_[a].operands.empty()) return {};
  const Id first = nodes_[a].operands.front();
  const Id last = nodes_[a].operands.back();
  if (inner == op && constant(last)) return make(op, {first, make(op, {last, number(b)})});
  if (op == Op::multiply && (inner == Op::sin || inner == Op::cos) && std::abs(b) >= least_hash_factor)
    return make(op, {make(inner == Op::sin ? Op::fine_sin : Op::fine_cos, {first}), number(b)});
  return {};
}

std::optional<Id> Graph::simpler_select(Id condition, Id yes, Id no) {
  if (yes == no) return yes;
  if (const auto known = constant(condition)) return *known != 0 ? yes : no;
  if (!nodes_[yes].is_flag) return {};
  return make(Op::bit_or,
              {make(Op::bit_and, {condition, yes}), make(Op::bit_and, {opposite(condition), no})});
}

Id Graph::make(Op op, std::vector<Id> operands, std::uint32_t immediate) {
  const auto order = [this](Id id) { return std::pair(nodes_[id].rate, id); };
  if (commutes(op) && order(operands[0]) < order(operands[1])) std::swap(operands[0], operands[1]);
  Node node{op, compares(op) || (is_bitwise(op) && nodes_[operands[0]].is_flag), immediate};
  for (const Id operand : operands) {
    node.rate = std::max(node.rate, nodes_[operand].rate);
    node.earliest = std::max(node.earliest, nodes_[operand].earliest);
  }
  if (op == Op::uniform) node.rate = Rate::per_frame;
  if (op == Op::input || op == Op::texel) node.rate = Rate::per_call;
  if ((op == Op::across || op == Op::down) && node.rate != Rate::per_call) return word(0);
  if (op == Op::select) {
    if (const auto same = simpler_select(operands[0], operands[1], operands[2])) return *same;
  } else if (op < Op::select && node.rate == Rate::never) {
    const Id b = operands.back();
    return intern(
        {.is_flag = node.is_flag, .immediate = evaluate(op, {*constant(operands[0]), *constant(b)})});
  } else if (op < Op::select && operands.size() == 2) {
    if (const auto same = simpler(op, operands[0], operands[1])) return *same;
  }
  node.operands = std::move(operands);
  return intern(std::move(node));
}

Id Graph::pick(Id index, const std::vector<Id>& entries) {
  constexpr std::size_t most_selects = 4;
  if (const auto known = constant(index)) return entries[*known];
  if (entries.size() > most_selects && !nodes_[entries[0]].is_flag)
    return make(Op::look_up, {make(Op::table, entries), index});
  Id picked = entries[0];
  for (std::uint32_t i = 1; i < entries.size(); ++i)
    picked = make(Op::select, {make(Op::int_equal, {index, word(i)}), entries[i], picked});
  return picked;
}

Id Graph::refuse(Refusal refusal, bool is_flag) {
  refusals_.push_back(std::move(refusal));
  return intern({Op::refusal, is_flag, static_cast<std::uint32_t>(refusals_.size() - 1), {}, Rate::per_call});
}

Id Graph::pin(Op op, std::vector<Id> operands, std::uint32_t identity, std::size_t statement) {
  const bool is_flag = nodes_[operands[0]].is_flag;
  return intern(
      {op, is_flag, identity, std::move(operands), Rate::per_call, static_cast<std::uint32_t>(statement)});
}

}  // namespace octaray::glsl
