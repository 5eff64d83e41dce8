#include "glsl/kernels/double_interpreter.h"

#include <algorithm>
#include <bit>
#include <numbers>

#include "glsl/limits.h"

namespace octaray::glsl {
namespace {

Mask is_set(Word flag) { return ~equal(flag, 0U); }
Word flag_of(Mask mask) { return select(mask, Word(all_ones), Word(0U)); }

Double in_turns(const Double& radians) { return radians * (std::numbers::inv_pi / 2); }

/// Calls `use(function of two numbers)`, so that the choice is made once for a whole batch.
void with_arithmetic(Op op, auto use) {
  using X = const Double&;
  switch (op) {
    case Op::add: return use([](X a, X b) { return a + b; });
    case Op::subtract: return use([](X a, X b) { return a - b; });
    case Op::multiply: return use([](X a, X b) { return a * b; });
    case Op::divide: return use([](X a, X b) { return a / b; });
    // Of a number and a NaN, these two take the number.
    case Op::min: return use([](X a, X b) { return select((b < a) | ~equal(a, a), b, a); });
    case Op::max: return use([](X a, X b) { return select((b > a) | ~equal(a, a), b, a); });
    case Op::negate: return use([](X a, X) { return -a; });
    case Op::abs: return use([](X a, X) { return abs(a); });
    case Op::floor: return use([](X a, X) { return floor(a); });
    case Op::trunc: return use([](X a, X) { return times_sign(floor(abs(a)), a); });
    case Op::round: return use([](X a, X) { return round(a); });
    case Op::sqrt: return use([](X a, X) { return sqrt(a); });
    case Op::sin:
    case Op::fine_sin: return use([](X a, X) { return unit_circle(in_turns(a)).y; });
    case Op::cos:
    case Op::fine_cos: return use([](X a, X) { return unit_circle(in_turns(a)).x; });
    case Op::acos: return use([](X a, X) { return atan2(sqrt(max((1.0 - a) * (1.0 + a), 0.0)), a); });
    case Op::atan2: return use([](X a, X b) { return atan2(a, b); });
    case Op::exp2: return use([](X a, X) { return exp2(a); });
    default: return use([](X a, X) { return log2(a); });
  }
}

std::uint32_t whole_number(Op op, double x) {
  const double limit = op == Op::to_signed ? 0x1p31 : 0x1p32;
  return x >= -0x1p31 && x < limit ? static_cast<std::uint32_t>(static_cast<std::int64_t>(x)) : 1U << 31;
}

Word lane_by_lane(auto word_in) {
  Word result = 0U;
  for (int i = 0; i < lanes; ++i) set_lane(result, i, word_in(i));
  return result;
}

/// For an operation from `less` to `to_unsigned` that reads numbers.
Word word_from(Op op, const Double& a, const Double& b) {
  switch (op) {
    case Op::less: return flag_of(a < b);
    case Op::less_equal: return flag_of(a <= b);
    case Op::equal: return flag_of(equal(a, b));
    default: return lane_by_lane([&](int i) { return whole_number(op, lane(a, i)); });
  }
}

/// The same for one that reads bits. Those that loops count with are done a packet at a time.
Word word_from(Op op, Word a, Word b) {
  constexpr std::uint32_t sign_bit = 1U << 31;
  switch (op) {
    case Op::int_equal: return flag_of(equal(a, b));
    case Op::signed_less: return flag_of(is_below(a ^ sign_bit, b ^ sign_bit));
    case Op::int_add: return a + b;
    case Op::int_subtract: return a - b;
    case Op::int_multiply: return a * b;
    case Op::bit_and: return a & b;
    case Op::bit_or: return a | b;
    case Op::bit_xor: return a ^ b;
    case Op::from_signed: return as_word(to_float(a));
    default: return lane_by_lane([&](int i) { return evaluate(op, {lane(a, i), lane(b, i)}); });
  }
}

}  // namespace

DoubleInterpreter::DoubleInterpreter(Routine routine)
    : routine_(std::move(routine)),
      code_(routine_.code()),
      plan_(routine_.plan()),
      forms_(code_, plan_),
      numbers_(forms_.slots()),
      words_(forms_.slots()),
      arrived_(code_.statements.size()) {
  active_.fill(Mask(true));
  for (Id id = 0; id < code_.graph.size(); ++id) {
    if (const auto bits = code_.graph.constant(id); bits && plan_.use(id).count > 0)
      set_everywhere(id, *bits);
  }
  for (const Id id : plan_.frame_nodes()) compute(id);
}

void DoubleInterpreter::run(const Double* inputs, Double* outputs, int packets) {
  for (int first = 0; first < packets; first += batch) {
    Batch<Mask> wanted;
    for (int i = 0; i < batch; ++i) wanted[i] = Mask(first + i < packets);
    set_active(wanted);
    inputs_ = inputs + static_cast<std::size_t>(first) * code_.input_count;
    run_batch();
    for_each_packet([&](int i) {
      for (const Id output : code_.outputs) *outputs++ = numbers(output)[i];
    });
  }
}

void DoubleInterpreter::run_batch() {
  operations_ = 0;
  for (std::uint32_t at = 0;; at = execute(at)) {
    const std::vector<Id>& nodes = plan_.step(at).nodes;
    operations_ += std::ssize(nodes) + 1;
    for (const Id id : nodes) compute(id);
    if (at == code_.statements.size()) return;
  }
}

void DoubleInterpreter::set_active(const Batch<Mask>& active) {
  active_ = active;
  live_ = 0;
  for (int i = 0; i < batch; ++i) live_ |= any(active[i]) ? 1U << i : 0;
}

std::uint32_t DoubleInterpreter::next_with_lanes(std::uint32_t at) const {
  const std::uint32_t around = plan_.step(at + 1).inside;
  return live_ != 0 || around == Plan::nowhere ? at + 1 : plan_.step(around).close;
}

std::uint32_t DoubleInterpreter::execute(std::uint32_t at) {
  using enum Statement::Kind;
  const Statement& statement = code_.statements[at];
  switch (statement.kind) {
    case open_block: arrived_[at].fill(Mask(false)); break;
    case close_block: set_active(arrived_[statement.region]); break;
    case open_loop:
      for (const Id id : plan_.step(at).merged)
        copy(code_.graph[id].operands[0], forms_.use(id), forms_.use(id).slot);
      break;
    case close_loop:
      if (live_ != 0) return go_round(statement.region);
      break;
    case exit: leave_block(at); break;
    case load:
      if (plan_.use(statement.value).count > 0) load_from(statement.value, 0, statement.address);
      break;
    case store: store_from(statement); break;
    case nothing: break;
  }
  return next_with_lanes(at);
}

void DoubleInterpreter::leave_block(std::uint32_t at) {
  const Statement& statement = code_.statements[at];
  const Plan::Step& block = plan_.step(statement.region);
  Batch<Mask> leaving;
  Batch<Mask> staying = active_;
  bool any_leaves = false;
  for_each_packet([&](int i) {
    leaving[i] = active_[i] & is_set(words(statement.condition)[i]);
    staying[i] = active_[i] & ~leaving[i];
    arrived_[statement.region][i] = arrived_[statement.region][i] | leaving[i];
    any_leaves = any_leaves || any(leaving[i]);
  });
  if (!any_leaves) return;
  const auto way = static_cast<std::size_t>(std::ranges::lower_bound(block.exits, at) - block.exits.begin());
  for (const Id id : block.merged)
    copy(code_.graph[id].operands[way], forms_.use(id), forms_.use(id).slot, &leaving);
  set_active(staying);
}

std::uint32_t DoubleInterpreter::go_round(std::uint32_t loop) {
  if (operations_ > limits::distance_operations) routine_.fail_in_loop(code_.statements[loop].line);
  // One may be made of another, so all go to their spare slots first.
  const std::vector<Id>& carried = plan_.step(loop).merged;
  for (const Id id : carried) copy(code_.graph[id].operands[1], forms_.use(id), forms_.use(id).slot + 1);
  for (const Id id : carried)
    copy_slot(forms_.use(id).slot + 1, forms_.use(id), forms_.use(id).slot, nullptr);
  return loop + 1;
}

void DoubleInterpreter::copy_slot(std::uint32_t from, const DoublePlan::Use& forms, std::uint32_t to,
                                  const Batch<Mask>* chosen) {
  const auto copy_in = [&](auto& slots) {
    for_each_packet([&](int i) {
      slots[to][i] = chosen != nullptr ? select((*chosen)[i], slots[from][i], slots[to][i]) : slots[from][i];
    });
  };
  if (forms.as_number) copy_in(numbers_);
  if (forms.as_word) copy_in(words_);
}

void DoubleInterpreter::load_from(Id id, std::uint32_t first_slot, Id index) {
  for_each_packet([&](int i) {
    for_each_distinct(words(index)[i], active_[i], [&](std::uint32_t entry, Mask same) {
      numbers(id)[i] = select(same, numbers_[first_slot + entry][i], numbers(id)[i]);
      words(id)[i] = select(same, words_[first_slot + entry][i], words(id)[i]);
    });
  });
}

void DoubleInterpreter::store_from(const Statement& statement) {
  for_each_packet([&](int i) {
    for_each_distinct(words(statement.address)[i], active_[i], [&](std::uint32_t slot, Mask same) {
      numbers_[slot][i] = select(same, numbers(statement.value)[i], numbers_[slot][i]);
      words_[slot][i] = select(same, words(statement.value)[i], words_[slot][i]);
    });
  });
}

void DoubleInterpreter::set_everywhere(Id id, std::uint32_t bits) {
  words(id).fill(bits);
  if (forms_.use(id).as_number) numbers(id).fill(as_written(std::bit_cast<float>(bits)));
}

void DoubleInterpreter::compute(Id id) {
  const Node& node = code_.graph[id];
  const DoublePlan::Use& use = forms_.use(id);
  const std::vector<Id>& operands = node.operands;
  switch (node.op) {
    case Op::uniform: return set_everywhere(id, routine_.frame()[plan_.use(id).offset]);
    // A point has no neighbouring pixels.
    case Op::across:
    case Op::down: return set_everywhere(id, 0);
    case Op::table:
      for (std::uint32_t slot = use.slot; const Id entry : operands) copy(entry, use, slot++);
      return;
    case Op::look_up: return load_from(id, forms_.use(operands[0]).slot, operands[1]);
    case Op::select:
      return for_each_packet([&](int i) {
        const Mask yes = is_set(words(operands[0])[i]);
        if (use.as_number) numbers(id)[i] = select(yes, numbers(operands[1])[i], numbers(operands[2])[i]);
        if (use.as_word) words(id)[i] = select(yes, words(operands[1])[i], words(operands[2])[i]);
      });
    default: return node.op <= Op::log2 ? compute_number(id) : compute_word(id);
  }
}

void DoubleInterpreter::compute_number(Id id) {
  const Node& node = code_.graph[id];
  Batch<Double>& result = numbers(id);
  const auto round_to_floats = [this](const Batch<Double>& from, Batch<Double>& to) -> const Batch<Double>& {
    for_each_packet([&](int i) { to[i] = Float(from[i]); });
    return to;
  };
  if (node.op == Op::input) {
    for_each_packet([&](int i) { result[i] = inputs_[i * code_.input_count + node.immediate]; });
  } else {
    const bool is_hash = forms_.use(id).is_hash;
    const auto operand = [&](std::size_t number) -> const Batch<Double>& {
      const Batch<Double>& exact = numbers(node.operands[std::min(number, node.operands.size() - 1)]);
      return is_hash ? round_to_floats(exact, rounded_[number]) : exact;
    };
    with_arithmetic(node.op, [&, &a = operand(0), &b = operand(1)](auto function) {
      for_each_packet([&](int i) { result[i] = function(a[i], b[i]); });
    });
    if (is_hash) round_to_floats(result, result);
  }
  if (forms_.use(id).as_word) for_each_packet([&](int i) { words(id)[i] = as_word(Float(result[i])); });
}

void DoubleInterpreter::compute_word(Id id) {
  const Node& node = code_.graph[id];
  const Id a = node.operands.front();
  const Id b = node.operands.back();
  Batch<Word>& result = words(id);
  if (node.op == Op::texel) {
    const std::uint32_t* const texels = routine_.texels(node.immediate);
    for_each_packet([&](int i) { result[i] = gather(texels, select(active_[i], words(a)[i], Word(0U))); });
  } else if (reads_numbers(node.op)) {
    for_each_packet([&](int i) { result[i] = word_from(node.op, numbers(a)[i], numbers(b)[i]); });
  } else {
    for_each_packet([&](int i) { result[i] = word_from(node.op, words(a)[i], words(b)[i]); });
  }
  if (forms_.use(id).as_number) for_each_packet([&](int i) { numbers(id)[i] = as_float(result[i]); });
}

}  // namespace octaray::glsl
