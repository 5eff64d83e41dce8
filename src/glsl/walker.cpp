#include "glsl/walker.h"

#include <algorithm>
#include <array>

#include "glsl/plan.h"

namespace octaray::glsl {
namespace {

class Walker {
 public:
  using Value = Algebra::Value;

  Walker(const Routine& routine, Algebra& algebra)
      : code_(routine.code()),
        plan_(routine.plan()),
        frame_(routine.frame()),
        algebra_(algebra),
        values_(code_.graph.size()),
        blocks_(code_.statements.size()),
        is_running_(flag(true)) {}

  std::optional<std::vector<Value>> run(std::size_t most_operations) {
    for (std::uint32_t at = 0;; ++at) {
      if (is_never(is_running_)) {
        at = plan_.step(plan_.step(at).inside).close;
      } else {
        for (const Id id : plan_.step(at).nodes) compute(id);
      }
      operations_ += plan_.step(at).nodes.size() + 1;
      if (algebra_.wants_to_stop || operations_ > most_operations) return std::nullopt;
      if (at == code_.statements.size()) return values_of(code_.outputs);
      at = perform(at);
    }
  }

 private:
  struct Block {
    Value was_running;
    Value has_arrived;
    std::vector<Value> held;
  };

  Value flag(bool value) { return algebra_.constant(value ? all_ones : 0, true); }
  [[nodiscard]] bool is_never(Value condition) const { return algebra_.known(condition) == 0U; }
  Value apply(Op op, std::initializer_list<Value> operands) { return algebra_.compute(op, operands, 0); }

  Value value_of(Id id) {
    const Node& node = code_.graph[id];
    if (node.rate == Rate::per_call) return values_[id];
    return algebra_.constant(node.op == Op::constant ? node.immediate : frame_[plan_.use(id).offset],
                             node.is_flag);
  }

  std::vector<Value> values_of(std::span<const Id> ids) {
    std::vector<Value> values(ids.size());
    std::ranges::transform(ids, values.begin(), [this](Id id) { return value_of(id); });
    return values;
  }

  Value look_up(const std::vector<Id>& entries, Value index) {
    if (const auto known = algebra_.known(index))
      return value_of(entries[std::min<std::size_t>(*known, entries.size() - 1)]);
    std::vector<Value> operands = values_of(entries);
    operands.insert(operands.begin(), index);
    operations_ += entries.size();
    return algebra_.compute(Op::look_up, operands, 0);
  }

  void compute(Id id) {
    const Node& node = code_.graph[id];
    if (node.op == Op::table) return;
    if (node.op == Op::look_up) {
      values_[id] = look_up(code_.graph[node.operands[0]].operands, value_of(node.operands[1]));
      return;
    }
    std::array<Value, 3> operands{};
    const std::size_t count = node.op == Op::divide ? 2 : node.operands.size();
    for (std::size_t i = 0; i < count; ++i) operands[i] = value_of(node.operands[i]);
    values_[id] = algebra_.compute(node.op, std::span(operands).first(count), node.immediate);
  }

  /// One operand of each node that a block or a loop merges.
  std::vector<Value> handed_to(std::uint32_t region, std::size_t operand) {
    std::vector<Id> ids;
    for (const Id id : plan_.step(region).merged) ids.push_back(code_.graph[id].operands[operand]);
    operations_ += ids.size();
    return values_of(ids);
  }

  void set_merged(std::uint32_t region, const std::vector<Value>& values) {
    for (std::size_t i = 0; i < values.size(); ++i) values_[plan_.step(region).merged[i]] = values[i];
  }

  void leave(std::uint32_t at) {
    const Statement& statement = code_.statements[at];
    const Value condition = value_of(statement.condition);
    const Value leaves = apply(Op::bit_and, {is_running_, condition});
    if (is_never(leaves)) return;
    Block& block = blocks_[statement.region];
    const std::vector<std::uint32_t>& exits = plan_.step(statement.region).exits;
    std::vector<Value> handed =
        handed_to(statement.region, static_cast<std::size_t>(std::ranges::find(exits, at) - exits.begin()));
    for (std::size_t i = 0; i < block.held.size(); ++i)
      handed[i] = apply(Op::select, {leaves, handed[i], block.held[i]});
    block.held = std::move(handed);
    block.has_arrived = apply(Op::bit_or, {block.has_arrived, leaves});
    is_running_ = apply(Op::bit_and, {is_running_, apply(Op::bit_xor, {condition, flag(true)})});
  }

  /// Returns the statement to go on after.
  std::uint32_t perform(std::uint32_t at) {
    const Statement& statement = code_.statements[at];
    switch (statement.kind) {
      case Statement::Kind::open_block:
        blocks_[at] = {is_running_, flag(false), {}};
        // What a block computes then does not depend on how it was reached.
        if (!plan_.step(at).is_escaped) is_running_ = flag(true);
        break;
      case Statement::Kind::close_block: {
        const Block& block = blocks_[statement.region];
        set_merged(statement.region, block.held);
        is_running_ = plan_.step(statement.region).is_escaped ? block.has_arrived : block.was_running;
        break;
      }
      case Statement::Kind::open_loop: set_merged(at, handed_to(at, 0)); break;
      case Statement::Kind::close_loop:
        if (is_never(is_running_)) break;
        set_merged(statement.region, handed_to(statement.region, 1));
        return statement.region;
      case Statement::Kind::exit: leave(at); break;
      case Statement::Kind::load:
        if (plan_.use(statement.value).count > 0)
          values_[statement.value] = apply(Op::load, {value_of(statement.address)});
        break;
      case Statement::Kind::store:
        algebra_.store(value_of(statement.address), value_of(statement.value));
        break;
      case Statement::Kind::nothing: break;
    }
    return at;
  }

  const Code& code_;
  const Plan& plan_;
  const std::vector<std::uint32_t>& frame_;
  Algebra& algebra_;
  std::vector<Value> values_;
  std::vector<Block> blocks_;  ///< By the statement that opens each.
  Value is_running_;
  std::size_t operations_ = 0;
};

}  // namespace

std::optional<std::vector<Algebra::Value>> walk(const Routine& routine, Algebra& algebra,
                                                std::size_t most_operations) {
  return Walker(routine, algebra).run(most_operations);
}

}  // namespace octaray::glsl
