#include "glsl/inliner.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "glsl/limits.h"

namespace octaray::glsl {
namespace {

constexpr int most_unrolled_turns = 16;
/// In SPIR-V instructions, of which about a third compute anything.
constexpr double most_unrolled_size = 1000;
constexpr double least_postponed_size = 40;

bool ends_straight_code(spv::Op op) {
  return (op >= spv::OpLoopMerge && op <= spv::OpUnreachable) || op == spv::OpTerminateInvocation;
}

/// The scene gives floats, and one may stand for all.
Terms as_uniform(const Module& module, SpirvId type, const std::string& name, Terms value) {
  const std::uint32_t size = module.type(type).size;
  while (!module.type(type).parts.empty() && module.type(type).kind != spv::OpTypeStruct)
    type = module.type(type).parts[0];
  const spv::Op kind = module.type(type).kind;
  if (name.starts_with("iChannel")) return value;
  if (kind == spv::OpTypeStruct || (value.size() != 1 && value.size() != size))
    throw Refusal{0, fmt::format("the uniform '{}' takes {}, but 'uniforms' gives {}", name,
                                 kind == spv::OpTypeStruct ? "a struct" : fmt::format("{} numbers", size),
                                 value.size())};
  value.resize(size, value.front());
  for (Term& number : value) {
    if (kind == spv::OpTypeInt) number = apply(Op::to_signed, apply(Op::round, number));
    if (kind == spv::OpTypeBool) number = abs(number) > 0.0F;
  }
  return value;
}

}  // namespace

Inliner::Inliner(const Module& module, Graph& graph, const Channels& channels,
                 const std::function<Terms(const std::string&)>& initial)
    : module_(module),
      graph_(graph),
      flow_(graph),
      storage_(module, graph, flow_),
      expressions_(module, graph, storage_, channels) {
  for (std::size_t at = 0; at < module.globals().end; ++at) {
    const Instruction& global = module[at];
    if (global.op != spv::OpVariable) {
      if (global.type != 0) expressions_.run(global);
      continue;
    }
    const SpirvId type = module.type(global.type).parts[0];
    const Pointer& place = expressions_.pointers[global.result] =
        storage_.allocate(type, module.is_written_by_index(global.result), 0);
    const std::string name = module.names().contains(global.result) ? module.names().at(global.result) : "";
    Terms value = initial(name);
    if (global.operands[0] == spv::StorageClassUniformConstant && !value.empty())
      value = as_uniform(module, type, name, value);
    if (value.empty() && global.operands.size() > 1) value = expressions_.values[global.operands[1]];
    if (value.empty() && global.operands[0] == spv::StorageClassInput) {
      value = expressions_.refused(
          type, 0, fmt::format("'{}' is not one of Shadertoy's inputs, so it has no value", name));
    }
    if (!value.empty()) storage_.store(place, value);
  }
}

Terms Inliner::call(SpirvId function, std::vector<Terms>& arguments) {
  std::vector<SpirvId> parameters;
  for (std::size_t at = module_.body(function).begin; module_[at].op == spv::OpFunctionParameter; ++at) {
    const Terms& argument = arguments[parameters.size()];
    const Type& type = module_.type(module_[at].type);
    const SpirvId id = parameters.emplace_back(module_[at].result);
    expressions_.pointers[id] =
        storage_.allocate(type.kind == spv::OpTypePointer ? type.parts[0] : module_[at].type, false, 0);
    storage_.store(expressions_.pointers[id], expressions_.values[id] = argument);
  }
  const Pointer returned = storage_.allocate(module_.definition(function).type, false, 0);
  outermost_ = flow_.open_block();
  const Terms value = inline_call(function, 0);
  if (flow_.is_reachable()) storage_.store(returned, value);
  flow_.close_block();
  for (std::size_t i = 0; i < parameters.size(); ++i)
    arguments[i] = storage_.load(expressions_.pointers[parameters[i]]);
  return storage_.load(returned);
}

Terms Inliner::argument(SpirvId parameter) {
  const bool is_pointer = module_.type(module_.definition(parameter).type).kind == spv::OpTypePointer;
  return is_pointer ? storage_.load(expressions_.pointers[parameter]) : expressions_.values[parameter];
}

Terms Inliner::inline_call(SpirvId function, int line) {
  if (on_call) on_call(function);
  const std::size_t callers_variables = flow_.variables.size();
  const Pointer returned = storage_.allocate(module_.definition(function).type, false, line);
  const std::size_t outer_variables = flow_.variables.size();
  frames_.push_back({flow_.open_block(), returned});
  const Stretch body = module_.body(function);
  SpirvId entry = 0;
  for (std::size_t at = body.begin; at < body.end; ++at) {
    const auto& [op, type, result, operands, own_line] = module_[at];
    if (op == spv::OpLabel && entry == 0) entry = result;
    if (op == spv::OpPhi) expressions_.pointers[result] = storage_.allocate(type, false, own_line);
    if (op != spv::OpVariable) continue;
    expressions_.pointers[result] =
        storage_.allocate(module_.type(type).parts[0], module_.is_written_by_index(result), own_line);
    if (operands.size() > 1) storage_.store(expressions_.pointers[result], expressions_.values[operands[1]]);
  }
  run(entry, 0);
  flow_.variables.resize(outer_variables);
  flow_.close_block();
  frames_.pop_back();
  Terms value = storage_.load(returned);
  flow_.variables.resize(callers_variables);
  return value;
}

void Inliner::run_call(const Instruction& call) {
  const std::size_t first_parameter = module_.position(call.operands[0]);
  for (std::size_t i = 1; i < call.operands.size(); ++i) {
    const SpirvId parameter = module_[first_parameter + i].result;
    expressions_.pointers[parameter] = expressions_.pointers[call.operands[i]];
    expressions_.values[parameter] = expressions_.values[call.operands[i]];
  }
  expressions_.values[call.result] = inline_call(call.operands[0], call.line);
}

void Inliner::check_effort(int line) const {
  // Much that is made on the way proves to be unused, so the limit itself is checked later.
  constexpr std::size_t most = 8 * limits::glsl_operations;
  if (graph_.size() + flow_.statements().size() > most || instructions_ > 4 * most ||
      flow_.effort() + storage_.effort() > 100 * most) {
    throw Refusal{line, fmt::format("with its calls inlined, the code has more than {} operations",
                                    limits::glsl_operations)};
  }
  if (flow_.depth() > 2 * limits::glsl_nesting) {
    throw Refusal{
        line, fmt::format("branches, loops and calls are nested more than {} deep", limits::glsl_nesting)};
  }
}

/// Returns the position of the instruction that ends it.
std::size_t Inliner::run_straight(SpirvId label) {
  std::size_t at = module_.position(label) + 1;
  for (; !ends_straight_code(module_[at].op); ++at) {
    ++instructions_;
    check_effort(module_[at].line);
    if (!flow_.is_reachable() || module_[at].op == spv::OpVariable) continue;
    module_[at].op == spv::OpFunctionCall ? run_call(module_[at]) : expressions_.run(module_[at]);
  }
  return at;
}

void Inliner::run(SpirvId label, SpirvId stop) {
  while (label != stop && flow_.is_reachable()) {
    if (const auto exit = exits_.find(label); exit != exits_.end()) return flow_.exit(exit->second);
    const std::size_t end = run_straight(label);
    if (flow_.is_reachable()) label = follow(label, end);
  }
}

/// Hands values to the target's phi instructions.
SpirvId Inliner::jump(SpirvId from, SpirvId to) {
  for (std::size_t at = module_.position(to) + 1; module_[at].op == spv::OpPhi; ++at) {
    const auto pairs = module_[at].operands;
    for (std::size_t i = 0; i < pairs.size(); i += 2) {
      if (pairs[i + 1] == from)
        storage_.store(expressions_.pointers[module_[at].result], expressions_.values[pairs[i]]);
    }
  }
  return to;
}

/// Runs what ends a stretch of straight code, and returns the label to go on from.
SpirvId Inliner::follow(SpirvId label, std::size_t end) {
  const auto operands = module_[end].operands;
  switch (module_[end].op) {
    case spv::OpBranch: return jump(label, operands[0]);
    case spv::OpLoopMerge: run_loop(label, end); return operands[0];
    case spv::OpSelectionMerge: {
      const Instruction& choice = module_[end + 1];
      const auto side = [&](std::size_t i) {
        return [&, i] { run(jump(label, choice.operands[i]), operands[0]); };
      };
      choice.op == spv::OpSwitch
          ? run_switch(operands[0], choice)
          : flow_.branch(expressions_.values[choice.operands[0]][0].id, side(1), side(2));
      return operands[0];
    }
    case spv::OpBranchConditional:
      // With no merge of its own, it is a loop's test.
      flow_.exit(exits_.at(operands[2]), graph_.opposite(expressions_.values[operands[0]][0].id));
      return operands[1];
    case spv::OpReturnValue:
      storage_.store(frames_.back().returned, expressions_.values[operands[0]]);
      [[fallthrough]];
    case spv::OpReturn:
    case spv::OpUnreachable: flow_.exit(frames_.back().block); return 0;
    default:
      for (Id& variable : flow_.variables)
        variable = graph_[variable].is_flag ? graph_.flag(false) : graph_.word(0);
      flow_.exit(outermost_);
      return 0;
  }
}

/// The cases are nested blocks, with the first innermost, and each one's code follows the end of its block.
void Inliner::run_switch(SpirvId merge, const Instruction& choice) {
  const auto operands = choice.operands;
  std::map<std::size_t, SpirvId, std::greater<>> cases;
  for (std::size_t i = 1; i < operands.size(); i += 2) cases[module_.position(operands[i])] = operands[i];
  cases.erase(module_.position(merge));
  std::map<SpirvId, std::size_t> blocks{{merge, exits_[merge] = flow_.open_block()}};
  for (const auto& entry : cases) blocks[entry.second] = flow_.open_block();
  const Term selector = expressions_.values[operands[0]][0];
  for (std::size_t i = 2; i < operands.size(); i += 2)
    flow_.exit(blocks[operands[i + 1]], apply(Op::int_equal, selector, operands[i]).id);
  flow_.exit(blocks[operands[1]]);
  for (auto next = cases.rbegin(); next != cases.rend();) {
    flow_.close_block();
    const SpirvId label = (next++)->second;
    run(label, next == cases.rend() ? merge : next->second);
  }
  flow_.close_block();
  exits_.erase(merge);
}

/// Keeps the turns if the loop is over within a few, and otherwise takes them back.
void Inliner::try_unrolling(double size, const std::function<void()>& turn) {
  const int most_turns = std::min(most_unrolled_turns, static_cast<int>(most_unrolled_size / size));
  if (most_turns < 2) return;
  Flow before = flow_;
  instructions_ += flow_.statements().size() / 64;
  for (int turns = 0; turns <= most_turns && flow_.is_reachable(); ++turns) turn();
  if (flow_.is_reachable()) flow_ = std::move(before);
}

/// A branch that always leaves the loop, such as one that shades a hit, is run after it: once for all lanes,
/// and not in each turn in which some lane takes it.
void Inliner::run_loop(SpirvId header, std::size_t end) {
  const SpirvId merge = module_[end].operands[0];
  const SpirvId increment = module_[end].operands[1];
  const auto turn = [&] {
    exits_[increment] = flow_.open_block();
    run(module_[end + 1].operands[0], increment);
    flow_.close_block();
    exits_.erase(increment);
    run(increment, header);
  };
  Effects effects = module_.effects({end + 1, module_.position(merge)});
  std::vector<SpirvId> ends{merge};
  for (const Stretch& branch : module_.leaving_branches(end)) {
    const double size = module_.effects(branch).size;
    if (size < least_postponed_size) continue;
    ends.push_back(module_[branch.begin].result);
    effects.size -= size;
  }
  for (const SpirvId label : ends) exits_[label] = flow_.open_block();

  try_unrolling(effects.size, turn);
  if (flow_.is_reachable()) {
    std::set<std::size_t> changed;
    for (const auto& [variable, offset, size] : effects.writes) {
      const Pointer& place = expressions_.pointers[variable];
      for (std::uint32_t i = 0; i < size && !place.in_memory; ++i)
        changed.insert(place.offsets[0] + offset + i);
    }
    flow_.loop({changed.begin(), changed.end()}, module_[end].line, turn);
  }
  for (; !ends.empty(); ends.pop_back()) {
    flow_.close_block();
    exits_.erase(ends.back());
    if (ends.back() != merge) run(ends.back(), 0);
  }
}

}  // namespace octaray::glsl
