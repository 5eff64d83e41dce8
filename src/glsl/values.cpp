#include "glsl/values.h"

#include <limits>

#include "glsl/arithmetic.h"

namespace octaray::glsl {

Wide Values::operator[](Id id) {
  const Node& node = code_.graph[id];
  if (node.rate == Rate::per_call) return held_[id];
  if (node.op == Op::constant)
    return node.is_flag ? asm_.constant_flag(node.immediate != 0) : asm_.constant(node.immediate);
  // It is loaded wherever it is used, which costs less than holding a register.
  Wide value = asm_.load_into_all_lanes(asm_.parameter(frame), asm_.integer(plan_.use(id).offset));
  return node.is_flag ? asm_.compare(LLVMIntNE, value, asm_.constant(0U)) : value;
}

Wide Values::each_register(const std::function<LLVMValueRef(std::size_t)>& make) {
  Wide result{&asm_};
  while (result.parts.size() < asm_.registers) result.parts.push_back(make(result.parts.size()));
  return result;
}

void Values::compute_node(Id id) {
  const Node& node = code_.graph[id];
  if (node.op == Op::input) {
    held_[id] = each_register([&](std::size_t part) {
      const std::size_t offset = (part * code_.input_count + node.immediate) * asm_.lanes;
      return asm_.load(asm_.floats, asm_.parameter(inputs), asm_.integer(static_cast<std::int64_t>(offset)));
    });
  } else if (node.op == Op::table) {
    for (std::uint32_t element = plan_.use(id).offset; const Id operand : node.operands) {
      const Wide value = (*this)[operand];
      for (std::size_t part = 0; part < asm_.registers; ++part)
        asm_.store(value[part], asm_.parameter(memory), register_offset(asm_.integer(element), part));
      ++element;
    }
  } else if (node.op == Op::look_up) {
    const std::uint32_t first = plan_.use(node.operands[0]).offset;
    const bool is_in_memory = code_.graph[node.operands[0]].rate == Rate::per_call;
    held_[id] = is_in_memory ? load(node.operands[1], first)
                             : look_up(asm_.parameter(frame), node.operands[1], first);
    if (!plan_.use(id).varies) held_[id].parts.resize(1);
  } else if (node.op == Op::texel) {
    held_[id] = texel(id);
  } else {
    held_[id] = arithmetic(node, plan_.use(id));
  }
}

/// A product is fused with the sum that alone uses it, and a quotient becomes a product, unless a hash would
/// show the difference.
Wide Values::arithmetic(const Node& node, const Plan::Use& use) {
  std::vector<Wide> operands;
  operands.reserve(node.operands.size());
  for (const Id operand : node.operands) operands.push_back((*this)[operand]);
  if (node.op == Op::divide && operands.size() == 3) {
    return use.is_delicate ? compute(Op::divide, {operands[0], operands[1]})
                           : compute(Op::multiply, {operands[0], operands[2]});
  }
  for (std::size_t i = 0; (node.op == Op::min || node.op == Op::max) && i < 2; ++i) {
    if (nan_sources_.covers(node.operands[i], node.operands[1 - i]))
      return extreme_or_second(node.op == Op::max, operands[i], operands[1 - i]);
  }
  const bool may_fuse = (node.op == Op::add || node.op == Op::subtract) && !use.is_delicate;
  for (std::size_t i = 0; may_fuse && i < 2; ++i) {
    const Node& product = code_.graph[node.operands[i]];
    const Plan::Use& its = plan_.use(node.operands[i]);
    if (product.op != Op::multiply || product.rate != Rate::per_call || its.count > 1 ||
        its.place != use.place)
      continue;
    const auto signed_as = [&](std::size_t position, const Wide& x) {
      return node.op == Op::subtract && position == 1 ? compute(Op::negate, {x}) : x;
    };
    return multiply_add((*this)[product.operands[0]], signed_as(i, (*this)[product.operands[1]]),
                        signed_as(1 - i, operands[1 - i]));
  }
  return compute(node.op, operands);
}

/// The four floats of a texel are loaded as one, and so are two texels of bytes that are filtered together.
Wide Values::texel(Id id) {
  const Node& node = code_.graph[id];
  LLVMValueRef texels = asm_.load(LLVMTypeOf(asm_.parameter(frame)), asm_.parameter(frame),
                                  asm_.integer(plan_.frame_size() + words_per_address * node.immediate));
  const Channel& channel = channels_[node.immediate];
  const int bits = channel.layout.format.channels * channel.layout.format.bits();
  const bool is_pair = bits == 32 && channel.layout.has_border && channel.filter != ChannelFilter::nearest;
  if ((bits != 128 && !is_pair) || !plan_.use(node.operands[0]).varies)
    return look_up(texels, node.operands[0], 0);
  const auto without_constant = [&](Id index, std::uint32_t most) {
    const Node& sum = code_.graph[index];
    const auto added = sum.op == Op::int_add ? code_.graph.constant(sum.operands[1]) : std::nullopt;
    return added && *added <= most ? std::pair(sum.operands[0], *added) : std::pair(index, 0U);
  };
  const auto [first_word, word] = without_constant(node.operands[0], is_pair ? 1 : 3);
  std::array<Wide, 4>& loaded = whole_texels_[{first_word, node.immediate, plan_.use(id).place}];
  if (loaded[0].parts.empty()) {
    // Then two rows share the work of taking their offsets out of a register.
    const auto [offsets, ahead] = without_constant(first_word, std::numeric_limits<std::int32_t>::max());
    LLVMValueRef start = asm_.address(LLVMGetElementType(asm_.floats), texels, asm_.integer(ahead));
    loaded = is_pair ? asm_.gather_two(start, (*this)[offsets]) : asm_.gather_four(start, (*this)[offsets]);
  }
  return loaded[word];
}

Wide Values::look_up(LLVMValueRef base, Id index, std::uint32_t first) {
  const Wide offsets = asm_.on_words(LLVMAdd, (*this)[index], asm_.constant(first));
  return plan_.use(index).varies ? asm_.gather(base, offsets)
                                 : asm_.load_into_all_lanes(base, asm_.lane(offsets[0], 0));
}

LLVMValueRef Values::register_offset(LLVMValueRef element, std::size_t part) {
  const auto floats = [this](std::size_t count) {
    return asm_.integer(static_cast<std::int64_t>(count * asm_.lanes));
  };
  return LLVMBuildAdd(asm_.builder, LLVMBuildMul(asm_.builder, element, floats(asm_.registers), ""),
                      floats(part), "");
}

Wide Values::lane_offsets(const Wide& elements) {
  const Wide numbers = each_register([this](std::size_t part) {
    std::vector<LLVMValueRef> own;
    own.reserve(asm_.lanes);
    for (unsigned lane = 0; lane < asm_.lanes; ++lane)
      own.push_back(asm_.integer(static_cast<std::int64_t>(part * asm_.lanes + lane)));
    return LLVMConstVector(own.data(), asm_.lanes);
  });
  const auto stride = static_cast<std::uint32_t>(asm_.registers * asm_.lanes);
  return asm_.on_words(LLVMAdd, asm_.on_words(LLVMMul, elements, asm_.constant(stride)), numbers);
}

Wide Values::load(Id address, std::uint32_t first) {
  const Wide elements = asm_.on_words(LLVMAdd, (*this)[address], asm_.constant(first));
  if (plan_.use(address).varies) return asm_.gather(asm_.parameter(memory), lane_offsets(elements));
  return each_register([&](std::size_t part) {
    return asm_.load(asm_.floats, asm_.parameter(memory), register_offset(asm_.lane(elements[0], 0), part));
  });
}

void Values::store(Id address, const Wide& value, const Wide& mask) {
  const Wide merged = asm_.select(mask, value, load(address));
  const Wide elements = (*this)[address];
  if (plan_.use(address).varies) return asm_.scatter(merged, asm_.parameter(memory), lane_offsets(elements));
  for (std::size_t part = 0; part < asm_.registers; ++part)
    asm_.store(merged[part], asm_.parameter(memory), register_offset(asm_.lane(elements[0], 0), part));
}

void Values::store_outputs() {
  for (std::size_t part = 0, offset = 0; part < asm_.registers; ++part) {
    for (const Id output : code_.outputs) {
      asm_.store((*this)[output][part], asm_.parameter(outputs),
                 asm_.integer(static_cast<std::int64_t>(offset)));
      offset += asm_.lanes;
    }
  }
}

}  // namespace octaray::glsl
