#include "glsl/storage.h"

#include <fmt/format.h>

#include <ranges>
#include <utility>

#include "glsl/builtins.h"
#include "glsl/limits.h"

namespace octaray::glsl {

Terms Storage::zeros(SpirvId type) const {
  const Id no = graph_.flag(false);
  const Id zero = graph_.word(0);
  Terms terms;
  for (const bool is_flag : module_.flags_of(type)) terms.push_back({&graph_, is_flag ? no : zero});
  return terms;
}

Pointer Storage::allocate(SpirvId type, bool is_written_by_index, int line) {
  constexpr std::uint32_t most_selects = 32;
  const std::uint32_t size = module_.type(type).size;
  if (flow_.variables.size() + memory_size_ + size > limits::glsl_numbers)
    throw Refusal{line, fmt::format("the variables hold more than {} numbers", limits::glsl_numbers)};
  effort_ += size;
  if (is_written_by_index && size > most_selects) {
    clear_memory(memory_size_, size, line);
    return {type, true, {std::exchange(memory_size_, memory_size_ + size)}, graph_.word(0)};
  }
  const auto first = static_cast<std::uint32_t>(flow_.variables.size());
  for (const Term& zero : zeros(type)) flow_.variables.push_back(zero.id);
  return {type, false, {first}, graph_.word(0)};
}

void Storage::clear_memory(std::uint32_t first, std::uint32_t size, int line) {
  const std::size_t block = flow_.open_block();
  const std::size_t counter = flow_.variables.size();
  flow_.variables.push_back(graph_.word(first));
  flow_.loop({counter}, line, [&] {
    flow_.store(flow_.variables[counter], graph_.word(0));
    flow_.variables[counter] = graph_.make(Op::int_add, {flow_.variables[counter], graph_.word(1)});
    flow_.exit(block, graph_.make(Op::int_equal, {flow_.variables[counter], graph_.word(first + size)}));
  });
  flow_.variables.pop_back();
  flow_.close_block();
}

Pointer Storage::element(Pointer whole, Term index) const {
  const std::uint32_t count = module_.type(whole.type).count;
  const Term held = signed_clamp(index, index.lift(0U), index.lift(count - 1));
  const std::optional<std::uint32_t> known = graph_.constant(held.id);
  const auto [type, offset] = module_.part(whole.type, known.value_or(0));
  const std::uint32_t stride = module_.type(type).size;
  const Term choice{&graph_, whole.choice};
  whole.type = type;
  if (known) {
    for (std::uint32_t& candidate : whole.offsets) candidate += offset;
  } else if (whole.in_memory) {
    whole.choice = apply(Op::int_add, choice, apply(Op::int_multiply, held, stride)).id;
  } else {
    whole.choice = apply(Op::int_add, apply(Op::int_multiply, choice, count), held).id;
    for (const std::uint32_t first : std::exchange(whole.offsets, {})) {
      for (std::uint32_t i = 0; i < count; ++i) whole.offsets.push_back(first + i * stride);
    }
  }
  return whole;
}

Id Storage::address(const Pointer& pointer, std::size_t part) const {
  return graph_.make(Op::int_add,
                     {pointer.choice, graph_.word(pointer.offsets[0] + static_cast<std::uint32_t>(part))});
}

Terms Storage::load(const Pointer& from) {
  Terms value = zeros(from.type);
  effort_ += value.size() * from.offsets.size();
  for (std::size_t part = 0; part < value.size(); ++part) {
    if (from.in_memory) {
      const Term stored{&graph_, flow_.load(address(from, part))};
      value[part] = graph_[value[part].id].is_flag ? !apply(Op::int_equal, stored, 0U) : stored;
      continue;
    }
    const auto candidates =
        from.offsets |
        std::views::transform([&](std::uint32_t offset) { return flow_.variables[offset + part]; }) |
        std::ranges::to<std::vector>();
    value[part].id = graph_.pick(from.choice, candidates);
  }
  return value;
}

void Storage::store(const Pointer& to, const Terms& value) {
  effort_ += value.size() * to.offsets.size();
  for (std::uint32_t candidate = 0; candidate < to.offsets.size(); ++candidate) {
    const Id is_meant = graph_.make(Op::int_equal, {to.choice, graph_.word(candidate)});
    for (std::size_t part = 0; part < value.size(); ++part) {
      const Term term = value[part];
      if (to.in_memory) {
        flow_.store(address(to, part), (graph_[term.id].is_flag ? select(term, 1U, 0U) : term).id);
      } else {
        Id& variable = flow_.variables[to.offsets[candidate] + part];
        variable = graph_.make(Op::select, {is_meant, term.id, variable});
      }
    }
  }
}

Terms Storage::lazily(Term flag, const Terms& otherwise, const std::function<Terms()>& compute) {
  if (const auto known = graph_.constant(flag.id)) return *known != 0 ? compute() : otherwise;
  const std::size_t first = flow_.variables.size();
  flow_.variables.append_range(ids_of(otherwise));
  const auto own = [&] { return std::span(flow_.variables).subspan(first); };
  flow_.branch(flag.id, [&] { std::ranges::copy(ids_of(compute()), own().begin()); }, [] {});
  Terms result = otherwise;
  for (std::size_t i = 0; i < result.size(); ++i) result[i].id = own()[i];
  flow_.variables.resize(first);
  return result;
}

}  // namespace octaray::glsl
