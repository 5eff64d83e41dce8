#include "glsl/spirv.h"

#include <algorithm>

#include "glsl/limits.h"

namespace octaray::glsl {

Module::Module(std::vector<std::uint32_t> words) : words_(std::move(words)), positions_(words_[3]) {
  constexpr std::size_t header_words = 5;
  int line = 0;
  for (std::size_t start = header_words; start < words_.size(); start += words_[start] >> 16) {
    const auto op = static_cast<spv::Op>(words_[start] & 0xffffU);
    bool has_result = false;
    bool has_type = false;
    spv::HasResultAndType(op, &has_result, &has_type);
    const std::uint32_t* word = &words_[start] + 1;
    const SpirvId type = has_type ? *word++ : 0;
    const SpirvId result = has_result ? *word++ : 0;
    if (op == spv::OpLine) line = static_cast<int>(word[1]);
    if (op == spv::OpName) names_[word[0]] = reinterpret_cast<const char*>(word + 1);
    if (op == spv::OpLine || op == spv::OpNoLine || op == spv::OpName) continue;
    if (op == spv::OpFunction && first_function_ == 0) first_function_ = instructions_.size();
    positions_[result] = instructions_.size();
    instructions_.push_back({op, type, result, {word, &words_[start] + (words_[start] >> 16)}, line});
    if (op >= spv::OpTypeVoid && op <= spv::OpTypeFunction) add_type(instructions_.back());
    if (op != spv::OpStore) continue;
    bool is_indexed = false;
    const SpirvId variable = written_by(word[0], is_indexed).variable;
    if (is_indexed) indexed_.insert(variable);
  }
}

void Module::add_type(const Instruction& declaration) {
  const auto operands = declaration.operands;
  Type& added = types_[declaration.result] = {declaration.op, 1};
  switch (declaration.op) {
    case spv::OpTypeVoid: added.size = 0; return;
    case spv::OpTypeInt:
    case spv::OpTypeFloat: added.is_wide = operands[0] != 32; return;
    case spv::OpTypePointer: added.parts = {operands[1]}; return;
    case spv::OpTypeVector:
    case spv::OpTypeMatrix: added = {declaration.op, 0, operands[1], {operands[0]}}; break;
    case spv::OpTypeArray:
      added = {declaration.op, 0, definition(operands[1]).operands[0], {operands[0]}};
      break;
    case spv::OpTypeStruct:
      added = {
          declaration.op, 0, static_cast<std::uint32_t>(operands.size()), {operands.begin(), operands.end()}};
      break;
    default: return;
  }
  std::uint64_t size = 0;
  for (const SpirvId id : added.parts) {
    size += std::uint64_t{type(id).size} * (declaration.op == spv::OpTypeStruct ? 1 : added.count);
    added.is_wide = added.is_wide || type(id).is_wide;
  }
  // Past the limit it is refused when it is used.
  added.size = static_cast<std::uint32_t>(std::min<std::uint64_t>(size, limits::glsl_numbers + 1));
}

Stretch Module::body(SpirvId function) const {
  std::size_t end = position(function);
  while (instructions_[end].op != spv::OpFunctionEnd) ++end;
  return {position(function) + 1, end};
}

Module::Part Module::part(SpirvId composite, std::uint32_t index) const {
  const Type& whole = type(composite);
  if (whole.kind != spv::OpTypeStruct) return {whole.parts[0], index * type(whole.parts[0]).size};
  std::uint32_t offset = 0;
  for (std::uint32_t member = 0; member < index; ++member) offset += type(whole.parts[member]).size;
  return {whole.parts[index], offset};
}

std::vector<bool> Module::flags_of(SpirvId id) const {
  const Type& whole = type(id);
  std::vector<bool> flags(whole.count == 0 ? whole.size : 0, whole.kind == spv::OpTypeBool);
  for (std::uint32_t index = 0; index < whole.count; ++index) {
    const std::vector<bool> inner = flags_of(part(id, index).type);
    flags.insert(flags.end(), inner.begin(), inner.end());
  }
  return flags;
}

Effects::Write Module::written_by(SpirvId pointer, bool& is_indexed) const {
  const Instruction& chain = definition(pointer);
  if (chain.op != spv::OpAccessChain) return {pointer, 0, type(type(chain.type).parts[0]).size};
  Effects::Write write = written_by(chain.operands[0], is_indexed);
  SpirvId composite = type(definition(chain.operands[0]).type).parts[0];
  for (const SpirvId index : chain.operands.subspan(1)) {
    const Instruction& literal = definition(index);
    is_indexed = is_indexed || literal.op != spv::OpConstant || literal.operands[0] >= type(composite).count;
    if (is_indexed) break;
    const Part inner = part(composite, literal.operands[0]);
    write = {write.variable, write.offset + inner.offset, type(inner.type).size};
    composite = inner.type;
  }
  return write;
}

std::vector<Stretch> Module::leaving_branches(std::size_t loop) const {
  const SpirvId step = instructions_[loop].operands[1];
  std::map<std::size_t, Stretch> found;
  for (std::size_t at = loop + 1; at < position(step); ++at) {
    const auto& [op, type, result, operands, line] = instructions_[at];
    const Instruction& choice = instructions_[at + 1];
    if (found.contains(at)) at = found[at].end - 1;
    if (op == spv::OpLoopMerge || choice.op == spv::OpSwitch) at = position(operands[0]);
    if (op != spv::OpSelectionMerge || choice.op == spv::OpSwitch) continue;
    const auto comes_back = [merge = operands[0], step](const Instruction& jump) {
      return jump.op == spv::OpBranch && (jump.operands[0] == merge || jump.operands[0] == step);
    };
    const std::size_t otherwise = position(choice.operands[2]);
    for (const Stretch side :
         {Stretch{position(choice.operands[1]), otherwise}, {otherwise, position(operands[0])}}) {
      if (side.begin < side.end &&
          std::none_of(&instructions_[side.begin], &instructions_[side.end], comes_back))
        found[side.begin] = side;
    }
  }
  std::vector<Stretch> sides;
  sides.reserve(found.size());
  for (const auto& entry : found) sides.push_back(entry.second);
  return sides;
}

Effects Module::effects(Stretch code) const {
  constexpr double turns_of_a_loop = 4;
  Effects found;
  for (std::size_t at = code.begin; at < code.end; ++at) {
    const Instruction& instruction = instructions_[at];
    found.size += 1;
    bool is_indexed = false;
    if (instruction.op == spv::OpStore) found.writes.insert(written_by(instruction.operands[0], is_indexed));
    if (instruction.op == spv::OpLoopMerge)
      found.size += turns_of_a_loop * static_cast<double>(position(instruction.operands[0]) - at);
    // The pointers that calls and `modf` write to are temporaries, which do not outlive their statement.
    if (instruction.op != spv::OpFunctionCall) continue;
    const SpirvId callee = instruction.operands[0];
    if (!function_effects_.contains(callee)) function_effects_[callee] = effects(body(callee));
    found.size += function_effects_[callee].size;
    for (const Effects::Write& write : function_effects_[callee].writes) {
      if (position(write.variable) < first_function_) found.writes.insert(write);
    }
  }
  return found;
}

}  // namespace octaray::glsl
