#include "glsl/assembler.h"

#include <fmt/format.h>

#include <algorithm>

namespace octaray::glsl {

int lanes_of(Isa isa) {
  if (isa == Isa::avx512) return 16;
  return isa == Isa::avx2 ? 8 : 4;
}

Assembler::Assembler(Isa target, std::size_t register_count, std::size_t parameters)
    : isa(target),
      lanes(static_cast<unsigned>(lanes_of(target))),
      registers(register_count),
      context(LLVMContextCreate()),
      module(LLVMModuleCreateWithNameInContext("glsl", context)),
      builder(LLVMCreateBuilderInContext(context)),
      floats(LLVMVectorType(LLVMFloatTypeInContext(context), lanes)),
      words(LLVMVectorType(LLVMInt32TypeInContext(context), lanes)),
      flags(isa == Isa::avx512 ? LLVMVectorType(LLVMInt1TypeInContext(context), lanes) : words) {
  std::vector pointers(parameters, LLVMPointerType(LLVMFloatTypeInContext(context), 0));
  function_ = LLVMAddFunction(module, function_name,
                              LLVMFunctionType(LLVMInt32TypeInContext(context), pointers.data(),
                                               static_cast<unsigned>(parameters), 0));
  const auto attribute = [&](std::string_view name) {
    return LLVMCreateEnumAttribute(context, LLVMGetEnumAttributeKindForName(name.data(), name.size()), 0);
  };
  LLVMAddAttributeAtIndex(function_, static_cast<LLVMAttributeIndex>(LLVMAttributeFunctionIndex),
                          attribute("nounwind"));
  for (unsigned i = 1; i <= parameters; ++i) LLVMAddAttributeAtIndex(function_, i, attribute("noalias"));
  place(new_label());
}

Assembler::~Assembler() {
  LLVMDisposeBuilder(builder);
  LLVMDisposeModule(module);
  LLVMContextDispose(context);
}

LLVMValueRef Assembler::integer(std::int64_t value, unsigned bits) const {
  return LLVMConstInt(LLVMIntTypeInContext(context, bits), static_cast<std::uint64_t>(value), 1);
}

Wide Assembler::constant(std::uint32_t bits) {
  std::vector copies(lanes, integer(static_cast<std::int32_t>(bits)));
  return {this, {LLVMConstBitCast(LLVMConstVector(copies.data(), lanes), floats)}};
}

Wide Assembler::constant_flag(bool value) {
  return {this, {value ? LLVMConstAllOnes(flags) : LLVMConstNull(flags)}};
}

LLVMValueRef Assembler::cast(LLVMValueRef value, LLVMTypeRef type) const {
  return LLVMBuildBitCast(builder, value, type, "");
}
LLVMValueRef Assembler::as_flags(LLVMValueRef bits) const {
  return LLVMBuildSExtOrBitCast(builder, bits, flags, "");
}
LLVMValueRef Assembler::as_bits(LLVMValueRef condition) const {
  return flags != words ? condition : LLVMBuildICmp(builder, LLVMIntSLT, condition, LLVMConstNull(words), "");
}

Wide Assembler::each(std::initializer_list<Wide> operands,
                     const std::function<LLVMValueRef(std::size_t)>& make) {
  const bool varies = std::ranges::any_of(operands, [](const Wide& x) { return x.parts.size() > 1; });
  Wide result{this};
  for (std::size_t part = 0; part < (varies ? registers : 1); ++part) result.parts.push_back(make(part));
  return result;
}

Wide Assembler::on_floats(LLVMOpcode op, const Wide& a, const Wide& b) {
  return each({a, b}, [&](std::size_t i) { return LLVMBuildBinOp(builder, op, a[i], b[i], ""); });
}

Wide Assembler::on_words(LLVMOpcode op, const Wide& a, const Wide& b) {
  LLVMTypeRef own = LLVMTypeOf(a[0]);
  LLVMTypeRef type = own == floats ? words : own;
  return each({a, b}, [&](std::size_t i) {
    return cast(LLVMBuildBinOp(builder, op, cast(a[i], type), cast(b[i], type), ""), own);
  });
}

Wide Assembler::compare(LLVMRealPredicate predicate, const Wide& a, const Wide& b) {
  return each({a, b},
              [&](std::size_t i) { return as_flags(LLVMBuildFCmp(builder, predicate, a[i], b[i], "")); });
}

Wide Assembler::compare(LLVMIntPredicate predicate, const Wide& a, const Wide& b) {
  return each({a, b}, [&](std::size_t i) {
    return as_flags(LLVMBuildICmp(builder, predicate, cast(a[i], words), cast(b[i], words), ""));
  });
}

Wide Assembler::select(const Wide& condition, const Wide& yes, const Wide& no) {
  return each({condition, yes, no}, [&](std::size_t i) {
    return LLVMBuildSelect(builder, as_bits(condition[i]), yes[i], no[i], "");
  });
}

LLVMValueRef Assembler::call(const std::string& name, LLVMTypeRef result,
                             std::vector<LLVMValueRef> arguments) const {
  const auto count = static_cast<unsigned>(arguments.size());
  std::vector<LLVMTypeRef> types(count);
  std::ranges::transform(arguments, types.begin(), LLVMTypeOf);
  LLVMTypeRef signature = LLVMFunctionType(result, types.data(), count, 0);
  LLVMValueRef callee = LLVMGetNamedFunction(module, name.c_str());
  if (callee == nullptr) callee = LLVMAddFunction(module, name.c_str(), signature);
  return LLVMBuildCall2(builder, signature, callee, arguments.data(), count, "");
}

Wide Assembler::intrinsic(const std::string& name, std::initializer_list<Wide> operands) {
  return each(operands, [&](std::size_t i) {
    std::vector<LLVMValueRef> arguments;
    for (const Wide& operand : operands) arguments.push_back(operand[i]);
    return call(fmt::format("llvm.{}.v{}f32", name, lanes), floats, arguments);
  });
}

Wide Assembler::convert(LLVMOpcode op, const Wide& x) {
  return each({x}, [&](std::size_t i) {
    if (op != LLVMFPToSI) return LLVMBuildCast(builder, op, cast(x[i], words), floats, "");
    // Out of range the result is poison, which would let the optimiser drop the bounds on an index.
    return cast(LLVMBuildFreeze(builder, LLVMBuildFPToSI(builder, x[i], words, ""), ""), floats);
  });
}

Wide Assembler::shuffle(const Wide& x, const std::function<unsigned(unsigned)>& source) {
  return each({x}, [&](std::size_t i) { return mingle(x[i], x[i], lanes, source); });
}

LLVMValueRef Assembler::any(const Wide& condition) {
  LLVMValueRef joined = condition[0];
  for (std::size_t i = 1; i < condition.parts.size(); ++i)
    joined = LLVMBuildOr(builder, joined, condition[i], "");
  return LLVMBuildIsNotNull(builder, cast(as_bits(joined), LLVMIntTypeInContext(context, lanes)), "");
}

LLVMValueRef Assembler::address(LLVMTypeRef type, LLVMValueRef base, LLVMValueRef offset) const {
  return cast(LLVMBuildGEP2(builder, LLVMGetElementType(floats), base, &offset, 1, ""),
              LLVMPointerType(type, 0));
}

LLVMValueRef Assembler::load(LLVMTypeRef type, LLVMValueRef base, LLVMValueRef offset) const {
  LLVMValueRef value = LLVMBuildLoad2(builder, type, address(type, base, offset), "");
  LLVMSetAlignment(value, sizeof(float));
  return value;
}

void Assembler::store(LLVMValueRef value, LLVMValueRef base, LLVMValueRef offset) const {
  LLVMSetAlignment(LLVMBuildStore(builder, value, address(LLVMTypeOf(value), base, offset)), sizeof(float));
}

Wide Assembler::load_into_all_lanes(LLVMValueRef base, LLVMValueRef offset) {
  LLVMValueRef value = load(LLVMGetElementType(floats), base, offset);
  return shuffle({this, {LLVMBuildInsertElement(builder, LLVMGetUndef(floats), value, integer(0), "")}},
                 [](unsigned /*lane*/) { return 0U; });
}

LLVMValueRef Assembler::lane(LLVMValueRef numbers, unsigned number) const {
  return LLVMBuildExtractElement(builder, cast(numbers, words), integer(number), "");
}

Wide Assembler::gather(LLVMValueRef base, const Wide& offsets) {
  return each({offsets}, [&](std::size_t i) {
    LLVMValueRef values = LLVMConstNull(floats);
    if (isa == Isa::avx512) {
      return call("llvm.x86.avx512.mask.gather.dps.512", floats,
                  {values, cast(base, LLVMPointerType(LLVMInt8TypeInContext(context), 0)),
                   cast(offsets[i], words), LLVMConstAllOnes(flags), integer(sizeof(float))});
    }
    for (unsigned number = 0; number < lanes; ++number) {
      LLVMValueRef value = load(LLVMGetElementType(floats), base, lane(offsets[i], number));
      values = LLVMBuildInsertElement(builder, values, value, integer(number), "");
    }
    return values;
  });
}

LLVMValueRef Assembler::mingle(LLVMValueRef a, LLVMValueRef b, unsigned count,
                               const std::function<unsigned(unsigned)>& source) const {
  std::vector<LLVMValueRef> sources(count);
  for (unsigned i = 0; i < count; ++i) sources[i] = integer(source(i));
  return LLVMBuildShuffleVector(builder, a, b, LLVMConstVector(sources.data(), count), "");
}

std::array<Wide, 4> Assembler::gather_two(LLVMValueRef base, const Wide& offsets) {
  LLVMTypeRef pair = LLVMDoubleTypeInContext(context);
  std::array<Wide, 4> columns;
  columns.fill({this});
  for (LLVMValueRef part : offsets.parts) {
    // One register has the first two of each four lanes, and another the rest, so no word leaves its group.
    std::array<LLVMValueRef, 2> halves{};
    halves.fill(LLVMGetUndef(LLVMVectorType(pair, lanes / 2)));
    for (unsigned i = 0; i < lanes; ++i) {
      LLVMValueRef& half = halves[i / 2 % 2];
      half = LLVMBuildInsertElement(builder, half, load(pair, base, lane(part, i)),
                                    integer(i / 4 * 2 + i % 2), "");
    }
    for (unsigned column = 0; column < 2; ++column) {
      columns[column].parts.push_back(
          mingle(cast(halves[0], floats), cast(halves[1], floats), lanes,
                 [&](unsigned i) { return (i & ~3U) + (i & 1U) * 2 + column + (i & 2U) / 2 * lanes; }));
    }
  }
  return columns;
}

std::array<Wide, 4> Assembler::gather_four(LLVMValueRef base, const Wide& offsets) {
  std::array<Wide, 4> columns;
  columns.fill({this});
  for (LLVMValueRef part : offsets.parts) {
    // Each group of four lanes is a matrix to transpose.
    std::array<LLVMValueRef, 4> rows{};
    for (unsigned row = 0; row < 4; ++row) {
      std::vector<LLVMValueRef> pieces(lanes / 4);
      for (unsigned group = 0; group < pieces.size(); ++group)
        pieces[group] =
            load(LLVMVectorType(LLVMGetElementType(floats), 4), base, lane(part, 4 * group + row));
      for (unsigned width = 8; width <= lanes; width *= 2) {
        for (std::size_t i = 0; i < lanes / width; ++i)
          pieces[i] = mingle(pieces[2 * i], pieces[2 * i + 1], width, std::identity());
      }
      rows[row] = pieces.front();
    }
    for (unsigned column = 0; column < 4; ++column) {
      const auto interleaved = [&](unsigned i) {
        return (i & ~3U) + (column & 2U) + (i & 2U) / 2 + (i & 1U) * lanes;
      };
      columns[column].parts.push_back(mingle(
          mingle(rows[0], rows[1], lanes, interleaved), mingle(rows[2], rows[3], lanes, interleaved), lanes,
          [&](unsigned i) { return (i & ~3U) + (column & 1U) * 2 + (i & 1U) + (i & 2U) / 2 * lanes; }));
    }
  }
  return columns;
}

void Assembler::scatter(const Wide& values, LLVMValueRef base, const Wide& offsets) const {
  for (std::size_t i = 0; i < registers; ++i) {
    for (unsigned number = 0; number < lanes; ++number)
      store(lane(values[i], number), base, lane(offsets[i], number));
  }
}

Wide Assembler::variable(LLVMTypeRef type, std::size_t parts) {
  LLVMBasicBlockRef current = LLVMGetInsertBlock(builder);
  LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(function_);
  LLVMPositionBuilder(builder, entry, LLVMGetFirstInstruction(entry));
  Wide addresses{this};
  while (addresses.parts.size() < parts) addresses.parts.push_back(LLVMBuildAlloca(builder, type, ""));
  LLVMPositionBuilderAtEnd(builder, current);
  return addresses;
}

Wide Assembler::read(const Wide& variable) {
  return each({variable}, [&](std::size_t i) {
    return LLVMBuildLoad2(builder, LLVMGetAllocatedType(variable[i]), variable[i], "");
  });
}

void Assembler::write(const Wide& variable, const Wide& value) const {
  for (std::size_t i = 0; i < variable.parts.size(); ++i) LLVMBuildStore(builder, value[i], variable[i]);
}

LLVMBasicBlockRef Assembler::new_label() const {
  return LLVMAppendBasicBlockInContext(context, function_, "");
}

void Assembler::place(LLVMBasicBlockRef label) const {
  LLVMMoveBasicBlockAfter(label,
                          LLVMGetInsertBlock(builder) != nullptr ? LLVMGetInsertBlock(builder) : label);
  LLVMPositionBuilderAtEnd(builder, label);
}

}  // namespace octaray::glsl
