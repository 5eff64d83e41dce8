#include "glsl/emitter.h"

#include <algorithm>

#include "glsl/values.h"

namespace octaray::glsl {
namespace {

using Kind = Statement::Kind;

/// From this cost on, code is jumped over if no lane needs it.
constexpr double worth_a_jump = 24;

/// Idle lanes compute along with the others. Only exits and stores look at the mask.
class Emitter {
 public:
  Emitter(const Code& code, const Plan& plan, const Channels& channels, Assembler& assembler)
      : code_(code), plan_(plan), asm_(assembler), values_(code, plan, channels, assembler) {}

  void run(std::int64_t most_operations) {
    mask_ = asm_.constant_flag(true);
    fuel_ = asm_.variable(LLVMInt64TypeInContext(asm_.context), 1);
    asm_.write(fuel_, {&asm_, {asm_.integer(most_operations, 64)}});
    for (std::uint32_t at = 0; at <= code_.statements.size(); ++at) {
      for (const Id id : plan_.step(at).nodes) values_.compute_node(id);
      if (at < code_.statements.size()) emit_statement(at);
    }
    values_.store_outputs();
    LLVMBuildRet(asm_.builder, asm_.integer(0));
  }

 private:
  struct Region {
    LLVMBasicBlockRef end = nullptr;
    LLVMBasicBlockRef again = nullptr;
    Wide entered{};  ///< The mask at its start.
    Wide lanes{};    ///< A variable: those that have arrived at a block's end, or that go round a loop.
    std::vector<Wide> held{};  ///< A variable for each of its merged nodes.
    std::size_t exits_seen = 0;
  };

  void emit_statement(std::uint32_t at) {
    const Statement& statement = code_.statements[at];
    switch (statement.kind) {
      case Kind::open_block: return open_block(at);
      case Kind::close_block: return close_block(at);
      case Kind::open_loop: return open_loop(at);
      case Kind::close_loop: return close_loop(at);
      case Kind::exit: return exit(at);
      case Kind::store: return values_.store(statement.address, values_[statement.value], mask_);
      case Kind::load:
        if (plan_.use(statement.value).count > 0)
          values_.set(statement.value, values_.load(statement.address));
        return;
      case Kind::nothing: return;
    }
  }

  Region& open(std::uint32_t at) {
    Region& region =
        regions_[at] = {asm_.new_label(), nullptr, mask_, asm_.variable(asm_.flags, asm_.registers)};
    for (const Id id : plan_.step(at).merged) {
      region.held.push_back(asm_.variable(code_.graph[id].is_flag ? asm_.flags : asm_.floats,
                                          plan_.use(id).varies ? asm_.registers : 1));
    }
    return region;
  }

  void read_merged(std::uint32_t start) {
    const std::vector<Id>& merged = plan_.step(start).merged;
    for (std::size_t i = 0; i < merged.size(); ++i)
      values_.set(merged[i], asm_.read(regions_[start].held[i]));
  }

  /// Gives each merged node one of its operands: in the chosen lanes or, with none given, in all.
  void write_merged(std::uint32_t start, std::size_t operand, const Wide* chosen = nullptr) {
    const std::vector<Id>& merged = plan_.step(start).merged;
    for (std::size_t i = 0; i < merged.size(); ++i) {
      const Wide& variable = regions_[start].held[i];
      const Wide value = values_[code_.graph[merged[i]].operands[operand]];
      asm_.write(variable, chosen != nullptr ? asm_.select(*chosen, value, asm_.read(variable)) : value);
    }
  }

  /// What follows a jump cannot be reached, until a label is placed.
  void jump(LLVMBasicBlockRef label) {
    LLVMBuildBr(asm_.builder, label);
    asm_.place(asm_.new_label());
  }

  void go_on_if(LLVMValueRef condition, LLVMBasicBlockRef otherwise) {
    LLVMBasicBlockRef next = asm_.new_label();
    LLVMBuildCondBr(asm_.builder, condition, next, otherwise);
    asm_.place(next);
  }

  void arrive_at(LLVMBasicBlockRef label) {
    LLVMBuildBr(asm_.builder, label);
    asm_.place(label);
  }

  /// After a statement that may have left no lanes.
  void skip_rest_if_idle(std::uint32_t at) {
    const std::uint32_t around = plan_.step(at + 1).inside;
    if (around == Plan::nowhere) return;
    if (plan_.step(plan_.step(around).close).cost_before - plan_.step(at).cost_before >= worth_a_jump)
      go_on_if(asm_.any(mask_), regions_[around].end);
  }

  void open_block(std::uint32_t at) {
    Region& block = open(at);
    asm_.write(block.lanes, asm_.constant_flag(false));
    for (const Wide& variable : block.held)
      asm_.write(variable, {&asm_, {LLVMConstNull(LLVMGetAllocatedType(variable[0]))}});
  }

  void close_block(std::uint32_t at) {
    const std::uint32_t start = code_.statements[at].region;
    const Region& block = regions_[start];
    arrive_at(block.end);
    read_merged(start);
    mask_ = plan_.step(start).is_escaped ? asm_.read(block.lanes) : block.entered;
    if (plan_.step(start).is_escaped) skip_rest_if_idle(at);
  }

  void exit(std::uint32_t at) {
    const Statement& statement = code_.statements[at];
    const Wide condition = values_[statement.condition];
    if (plan_.use(statement.condition).varies) {
      deliver(at, asm_.on_words(LLVMAnd, mask_, condition));
      mask_ = asm_.on_words(LLVMAnd, mask_, asm_.opposite(condition));
      return skip_rest_if_idle(at);
    }
    LLVMBasicBlockRef stays = asm_.new_label();
    go_on_if(asm_.any(condition), stays);
    deliver(at, mask_);
    // Lanes may be waiting at the end of any block on the way.
    jump(regions_[plan_.step(statement.region).diverges ? plan_.step(at).inside : statement.region].end);
    arrive_at(stays);
  }

  void deliver(std::uint32_t at, const Wide& leaving) {
    const std::uint32_t start = code_.statements[at].region;
    Region& block = regions_[start];
    bool is_first = block.exits_seen == 0;
    for (std::uint32_t left = plan_.step(at).inside; left != start; left = plan_.step(left).inside)
      is_first = is_first && code_.statements[left].kind != Kind::open_loop;
    write_merged(start, block.exits_seen++, plan_.step(start).diverges && !is_first ? &leaving : nullptr);
    asm_.write(block.lanes, asm_.on_words(LLVMOr, asm_.read(block.lanes), leaving));
  }

  void open_loop(std::uint32_t at) {
    Region& loop = open(at);
    write_merged(at, 0);
    asm_.write(loop.lanes, mask_);
    arrive_at(loop.again = asm_.new_label());
    read_merged(at);
    mask_ = asm_.read(loop.lanes);
  }

  void close_loop(std::uint32_t at) {
    const Statement& statement = code_.statements[at];
    const Region& loop = regions_[statement.region];
    if (code_.graph.constant(statement.condition) != 0U) {
      write_merged(statement.region, 1);
      asm_.write(loop.lanes, mask_);
      go_on_if(asm_.any(mask_), loop.end);
      LLVMBasicBlockRef stop = asm_.new_label();
      LLVMBuildCondBr(asm_.builder, may_go_on(statement.region), loop.again, stop);
      asm_.place(stop);
      LLVMBuildRet(asm_.builder, asm_.integer(std::max(code_.statements[statement.region].line, 1)));
      asm_.place(asm_.new_label());
    }
    arrive_at(loop.end);
    jump(regions_[plan_.step(statement.region).inside].end);
  }

  /// Burns fuel for the loop's own operations, and looks at the flag that cancels.
  LLVMValueRef may_go_on(std::uint32_t start) {
    std::size_t operations = 4;
    for (std::uint32_t at = start + 1; at <= plan_.step(start).close; ++at)
      operations += plan_.step(at).nodes.size();
    LLVMBuilderRef builder = asm_.builder;
    LLVMValueRef left = LLVMBuildSub(builder, asm_.read(fuel_)[0],
                                     asm_.integer(static_cast<std::int64_t>(operations), 64), "");
    asm_.write(fuel_, {&asm_, {left}});
    LLVMValueRef flag =
        asm_.load(LLVMInt8TypeInContext(asm_.context), asm_.parameter(cancel), asm_.integer(0));
    LLVMSetVolatile(flag, 1);
    LLVMSetAlignment(flag, 1);
    return LLVMBuildAnd(builder, LLVMBuildICmp(builder, LLVMIntSGT, left, asm_.integer(0, 64), ""),
                        LLVMBuildIsNull(builder, flag, ""), "");
  }

  const Code& code_;
  const Plan& plan_;
  Assembler& asm_;
  Values values_;
  std::map<std::uint32_t, Region> regions_;
  Wide mask_;
  Wide fuel_;
};

}  // namespace

void emit(const Code& code, const Plan& plan, const Channels& channels, std::int64_t most_operations,
          Assembler& assembler) {
  Emitter(code, plan, channels, assembler).run(most_operations);
}

}  // namespace octaray::glsl
