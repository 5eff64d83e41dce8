#include "glsl/expressions.h"

#include <fmt/format.h>
#include <spirv/unified1/GLSL.std.450.h>

#include "glsl/builtins.h"
#include "glsl/limits.h"

namespace octaray::glsl {
namespace {

constexpr const char* beyond_webgl = "{} is not part of WebGL 2's GLSL, and is not supported";

Terms slice(const Terms& whole, std::size_t first, std::size_t size) {
  return {whole.data() + first, whole.data() + first + size};
}

const char* feature_name(const Instruction& instruction) {
  const spv::Op op = instruction.op;
  if (op == spv::OpFConvert) return "double precision";
  if (op >= spv::OpBitFieldInsert && op <= spv::OpBitCount) return "this bit field function";
  if (op >= spv::OpIAddCarry && op <= spv::OpSMulExtended) return "arithmetic with a carry";
  if (op >= spv::OpDPdxFine && op <= spv::OpFwidthCoarse) return "a fine or coarse derivative";
  if (op >= spv::OpSampledImage && op <= spv::OpImageQuerySamples) return "this texture function";
  return "the function that is called here";
}

/// The optional arguments of a texture function.
struct ImageOperands {
  Terms bias, level, across, down, offset;

  ImageOperands(std::span<const std::uint32_t> words, const std::vector<Terms>& values) {
    std::size_t next = 1;
    const auto take = [&](std::uint32_t bits, Terms& value) {
      if (!words.empty() && (words[0] & bits) != 0) value = values[words[next++]];
    };
    take(spv::ImageOperandsBiasMask, bias);
    take(spv::ImageOperandsLodMask, level);
    take(spv::ImageOperandsGradMask, across);
    take(spv::ImageOperandsGradMask, down);
    take(spv::ImageOperandsConstOffsetMask, offset);
  }
};

}  // namespace

Terms Expressions::refused(SpirvId type, int line, const std::string& cause) {
  Terms terms = storage_.zeros(type);
  const std::array stand_ins{graph_.refuse({line, cause}), graph_.refuse({line, cause}, true)};
  for (Term& term : terms) term.id = stand_ins[graph_[term.id].is_flag ? 1 : 0];
  return terms;
}

std::vector<Terms> Expressions::values_of(std::span<const SpirvId> ids) const {
  std::vector<Terms> found;
  for (const SpirvId id : ids) {
    if (id >= values.size() || values[id].empty()) break;
    found.push_back(values[id]);
  }
  return found;
}

void Expressions::run(const Instruction& instruction) {
  const auto operands = instruction.operands;
  if (instruction.op == spv::OpStore) return storage_.store(pointers[operands[0]], values[operands[1]]);
  if (instruction.type == 0) {
    throw Refusal{instruction.line, fmt::format(beyond_webgl, feature_name(instruction))};
  }
  if (module_.type(instruction.type).size > limits::glsl_numbers) {
    throw Refusal{instruction.line, fmt::format("a value has more than {} numbers", limits::glsl_numbers)};
  }
  if (instruction.op != spv::OpAccessChain) {
    values[instruction.result] = compute(instruction);
    return;
  }
  Pointer& pointer = pointers[instruction.result] = pointers[operands[0]];
  for (const SpirvId index : operands.subspan(1)) pointer = storage_.element(pointer, values[index][0]);
}

Terms Expressions::compute(const Instruction& instruction) {
  const auto& [op, type, result, operands, line] = instruction;
  const Type& kind = module_.type(type);
  if (kind.is_wide) return refused(type, line, fmt::format(beyond_webgl, "double precision"));
  if (op >= spv::OpVectorExtractDynamic && op <= spv::OpCompositeInsert) return rearrange(instruction);
  if (op >= spv::OpSampledImage && op <= spv::OpImageQuerySamples) return read_channel(instruction);
  if (op >= spv::OpDPdx && op <= spv::OpFwidth && !has_neighbours)
    return refused(type, line, "a shape has no neighbouring pixels, so it cannot use dFdx, dFdy or fwidth");
  switch (op) {
    case spv::OpUndef:
    case spv::OpConstantNull:
    case spv::OpConstantFalse: return storage_.zeros(type);
    case spv::OpConstantTrue: return {{&graph_, graph_.flag(true)}};
    case spv::OpConstant: return {{&graph_, graph_.word(operands[0])}};
    case spv::OpConstantComposite: return rearrange(instruction);
    case spv::OpLoad: return storage_.load(pointers[operands[0]]);
    case spv::OpPhi: return storage_.load(pointers[result]);
    case spv::OpExtInst: return call_builtin(instruction);
    default: break;
  }
  const std::size_t rows = kind.kind == spv::OpTypeMatrix ? kind.size / kind.count : 1;
  const std::vector<Terms> arguments = values_of(operands);
  const std::optional<Terms> value = arguments.empty() ? std::nullopt : apply_operator(op, arguments, rows);
  return value ? *value : refused(type, line, fmt::format(beyond_webgl, feature_name(instruction)));
}

Terms Expressions::rearrange(const Instruction& instruction) {
  const auto operands = instruction.operands;
  const auto offset_in = [&](SpirvId composite, std::span<const std::uint32_t> indices) {
    Module::Part found{module_.definition(composite).type, 0};
    for (const std::uint32_t index : indices) {
      const Module::Part inner = module_.part(found.type, index);
      found = {inner.type, found.offset + inner.offset};
    }
    return found.offset;
  };
  const auto joined = [&](std::span<const SpirvId> ids) {
    Terms all;
    for (const SpirvId id : ids) all.insert(all.end(), values[id].begin(), values[id].end());
    return all;
  };
  const Terms& first = values[operands[0]];
  Terms result;
  if (instruction.op == spv::OpCompositeExtract)
    return slice(first, offset_in(operands[0], operands.subspan(1)), module_.type(instruction.type).size);
  if (instruction.op == spv::OpCompositeInsert) {
    result = values[operands[1]];
    std::ranges::copy(first, result.begin() + offset_in(operands[1], operands.subspan(2)));
  } else if (instruction.op == spv::OpVectorShuffle) {
    const Terms both = joined(operands.first(2));
    for (const std::uint32_t index : operands.subspan(2)) result.push_back(both[index]);
  } else if (instruction.op == spv::OpVectorExtractDynamic) {
    const Term index = values[operands[1]][0];
    const Term held = signed_clamp(index, index.lift(0U), index.lift(static_cast<Id>(first.size() - 1)));
    result = {{&graph_, graph_.pick(held.id, ids_of(first))}};
  } else if (instruction.op == spv::OpVectorInsertDynamic) {
    for (std::uint32_t i = 0; i < first.size(); ++i)
      result.push_back(
          select(apply(Op::int_equal, values[operands[2]][0], i), values[operands[1]][0], first[i]));
  } else {
    result = joined(operands);
  }
  return result;
}

Terms Expressions::call_builtin(const Instruction& instruction) {
  const std::uint32_t function = instruction.operands[1];
  const std::vector<Terms> arguments = values_of(instruction.operands.subspan(2));
  const std::optional<Terms> value = arguments.empty() ? std::nullopt : apply_function(function, arguments);
  if (!value)
    return refused(instruction.type, instruction.line, fmt::format(beyond_webgl, feature_name(instruction)));
  if (function != GLSLstd450Modf) return *value;
  const std::size_t size = value->size() / 2;
  storage_.store(pointers[instruction.operands[3]], slice(*value, size, size));
  return slice(*value, 0, size);
}

Terms Expressions::read_channel(const Instruction& instruction) {
  const auto& [op, type, result, operands, line] = instruction;
  const Terms& sampler = values[operands[0]];
  if (op == spv::OpImage) return sampler;
  const std::optional<std::uint32_t> number = graph_.constant(sampler[0].id);
  if (!number) return refused(type, line, "only iChannel0 to iChannel3 can be read");
  const Channel& channel = channels_[*number & 3U];
  const bool projects = op == spv::OpImageSampleProjImplicitLod || op == spv::OpImageSampleProjExplicitLod;
  const bool samples = op == spv::OpImageSampleImplicitLod || op == spv::OpImageSampleExplicitLod || projects;
  if (op == spv::OpImageQuerySizeLod) return channel.size_at(values[operands[1]][0]);
  if (!samples && op != spv::OpImageFetch)
    return refused(type, line, fmt::format(beyond_webgl, feature_name(instruction)));

  Terms place = values[operands[1]];
  ImageOperands extra(operands.subspan(2), values);
  const Term zero = place[0].lift(0.0F);
  if (op == spv::OpImageFetch) {
    for (std::size_t i = 0; i < extra.offset.size(); ++i)
      place[i] = apply(Op::int_add, place[i], extra.offset[i]);
    return channel.fetch(place, extra.level.empty() ? zero : extra.level[0]);
  }
  const Terms divisor{projects ? place[channel.dimensions()] : zero.lift(1.0F)};
  place.resize(channel.dimensions());
  place = each_component({place, divisor}, [](Term part, Term by, Term) { return part / by; });
  if (extra.across.empty() && has_neighbours) {
    extra.across = each_component({place}, [](Term part, Term, Term) { return apply(Op::across, part); });
    extra.down = each_component({place}, [](Term part, Term, Term) { return apply(Op::down, part); });
  }
  Term level = extra.across.empty() ? zero : channel.level_for(place, extra.across, extra.down);
  if (!extra.level.empty()) level = extra.level[0];
  return channel.sample(place, extra.bias.empty() ? level : level + extra.bias[0], extra.offset,
                        std::bind_front(&Storage::lazily, &storage_));
}

}  // namespace octaray::glsl
