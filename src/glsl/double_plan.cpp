#include "glsl/double_plan.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>
#include <numbers>
#include <span>
#include <utility>

namespace octaray::glsl {
namespace {

/// The operands that a node only hands on, in whatever form it is wanted itself.
std::span<const Id> handed_on(const Node& node) {
  const std::span<const Id> operands = node.operands;
  if (node.op == Op::select) return operands.subspan(1);
  if (node.op == Op::look_up) return operands.first(1);
  return node.op == Op::carried || node.op == Op::result || node.op == Op::table ? operands
                                                                                 : operands.first(0);
}

/// How a value changes with the inputs.
enum class Course : std::uint8_t { fixed, stepped, continuous };

bool rounds_to_whole(Op op) {
  return op == Op::floor || op == Op::trunc || op == Op::round || op == Op::to_signed ||
         op == Op::to_unsigned;
}

std::vector<Course> courses_of(const Graph& graph) {
  std::vector<Course> courses(graph.size(), Course::fixed);
  for (bool changed = true; std::exchange(changed, false);) {
    for (Id id = 0; id < graph.size(); ++id) {
      const Node& node = graph[id];
      Course course = node.op == Op::input || node.op == Op::load ? Course::continuous : Course::fixed;
      for (const Id operand : node.operands) course = std::max(course, courses[operand]);
      if (rounds_to_whole(node.op) || compares(node.op)) course = std::min(course, Course::stepped);
      changed = std::exchange(courses[id], course) != course || changed;
    }
  }
  return courses;
}

}  // namespace

DoublePlan::DoublePlan(const Code& code, const Plan& plan)
    : code_(code), uses_(code.graph.size()), slots_(code.memory_size) {
  for (Id id = 0; id < code.graph.size(); ++id) {
    if (plan.use(id).count == 0) continue;
    const Node& node = code.graph[id];
    uses_[id].slot = slots_;
    slots_ += node.op == Op::table ? static_cast<std::uint32_t>(node.operands.size()) : 1;
    slots_ += node.op == Op::carried ? 1 : 0;
  }
  find_forms(plan);
  find_hashes(plan);
}

void DoublePlan::want(Id id, bool Use::* form) {
  for (std::vector<Id> waiting{id}; !waiting.empty();) {
    const Id next = waiting.back();
    waiting.pop_back();
    if (!std::exchange(uses_[next].*form, true)) waiting.append_range(handed_on(code_.graph[next]));
  }
}

void DoublePlan::find_forms(const Plan& plan) {
  for (Id id = 0; id < code_.graph.size(); ++id) {
    const Node& node = code_.graph[id];
    if (plan.use(id).count == 0) continue;
    const std::span<const Id> passed = handed_on(node);
    for (const Id& operand : node.operands) {
      const bool is_passed = &operand >= passed.data() && &operand < passed.data() + passed.size();
      if (!is_passed) want(operand, reads_numbers(node.op) ? &Use::as_number : &Use::as_word);
    }
  }
  for (const Statement& statement : code_.statements) {
    if (statement.kind == Statement::Kind::exit) want(statement.condition, &Use::as_word);
    if (statement.kind != Statement::Kind::store) continue;
    want(statement.address, &Use::as_word);
    want(statement.value, &Use::as_word);
    want(statement.value, &Use::as_number);
  }
  for (const Id output : code_.outputs) want(output, &Use::as_number);
}

/// A hash ends in rounding a value, or in reading its bits, that itself changes only in steps.
void DoublePlan::find_hashes(const Plan& plan) {
  const Graph& graph = code_.graph;
  const std::vector<Course> courses = courses_of(graph);
  std::vector<Id> waiting;
  for (Id id = 0; id < graph.size(); ++id) {
    const Node& node = graph[id];
    const bool ends_hash =
        rounds_to_whole(node.op) || (node.op >= Op::int_add && node.op <= Op::bit_xor && !node.is_flag);
    if (plan.use(id).count == 0 || !ends_hash) continue;
    for (const Id operand : node.operands) {
      if (courses[operand] == Course::stepped) waiting.push_back(operand);
    }
  }
  while (!waiting.empty()) {
    const Id id = waiting.back();
    waiting.pop_back();
    const auto is_continuous = [&](Id operand) { return courses[operand] == Course::continuous; };
    if (std::ranges::any_of(graph[id].operands, is_continuous) || std::exchange(uses_[id].is_hash, true))
      continue;
    waiting.append_range(graph[id].operands);
  }
}

double as_written(float constant) {
  using std::numbers::inv_pi, std::numbers::ln2, std::numbers::log2e, std::numbers::pi;
  for (const double known : {pi, pi / 2, pi / 4, 2 * pi, inv_pi, inv_pi / 2, pi / 180, ln2, log2e, 1.0 / 3}) {
    if (std::abs(constant) == static_cast<float>(known)) return std::copysign(known, constant);
  }
  std::array<char, 32> text{};
  const char* const end = std::to_chars(text.begin(), text.end(), constant, std::chars_format::general,
                                        std::numeric_limits<float>::digits10)
                              .ptr;
  double decimal = constant;
  std::from_chars(text.data(), end, decimal);
  return static_cast<float>(decimal) == constant ? decimal : constant;
}

}  // namespace octaray::glsl
