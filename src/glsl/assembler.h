#pragma once

#include <llvm-c/Core.h>
#include <array>

#include <bit>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "octaray/render.h"

namespace octaray::glsl {

class Assembler;

/// A value in several registers, whose chains of instructions hide each other's latency. One that is the same
/// in all lanes takes a single register.
struct Wide {
  Assembler* assembler = nullptr;
  std::vector<LLVMValueRef> parts{};

  [[nodiscard]] LLVMValueRef operator[](std::size_t part) const {
    return parts[parts.size() == 1 ? 0 : part];
  }
};

int lanes_of(Isa isa);

/// Writes one LLVM function. Numbers are vectors of floats whatever their bits mean.
class Assembler {
 public:
  /// The function takes this many pointers, and returns an `int`.
  Assembler(Isa target, std::size_t register_count, std::size_t parameters);
  ~Assembler();
  Assembler(const Assembler&) = delete;
  Assembler& operator=(const Assembler&) = delete;

  static constexpr const char* function_name = "run";
  const Isa isa;
  const unsigned lanes;
  const std::size_t registers;
  LLVMContextRef context;
  LLVMModuleRef module;
  LLVMBuilderRef builder;
  LLVMTypeRef floats;
  LLVMTypeRef words;
  LLVMTypeRef flags;  ///< Mask registers on AVX-512, and elsewhere the words that comparisons give.

  [[nodiscard]] LLVMValueRef parameter(unsigned number) const { return LLVMGetParam(function_, number); }
  [[nodiscard]] LLVMValueRef integer(std::int64_t value, unsigned bits = 32) const;
  Wide constant(std::uint32_t bits);
  Wide constant(float value) { return constant(std::bit_cast<std::uint32_t>(value)); }
  Wide constant_flag(bool value);

  /// Calls `make(part)` for each register that any of the operands has.
  Wide each(std::initializer_list<Wide> operands, const std::function<LLVMValueRef(std::size_t)>& make);
  Wide on_floats(LLVMOpcode op, const Wide& a, const Wide& b);
  /// For flags too.
  Wide on_words(LLVMOpcode op, const Wide& a, const Wide& b);
  Wide compare(LLVMRealPredicate predicate, const Wide& a, const Wide& b);
  Wide compare(LLVMIntPredicate predicate, const Wide& a, const Wide& b);
  Wide select(const Wide& condition, const Wide& yes, const Wide& no);
  Wide opposite(const Wide& condition) { return on_words(LLVMXor, condition, constant_flag(true)); }
  /// An LLVM intrinsic on floats, such as "sqrt".
  Wide intrinsic(const std::string& name, std::initializer_list<Wide> operands);
  Wide convert(LLVMOpcode op, const Wide& x);
  /// Each lane gets the one whose number, within its register, `source` gives.
  Wide shuffle(const Wide& x, const std::function<unsigned(unsigned)>& source);
  LLVMValueRef any(const Wide& condition);
  LLVMValueRef call(const std::string& name, LLVMTypeRef result, std::vector<LLVMValueRef> arguments) const;
  LLVMValueRef cast(LLVMValueRef value, LLVMTypeRef type) const;

  /// These count floats from `base`.
  LLVMValueRef load(LLVMTypeRef type, LLVMValueRef base, LLVMValueRef offset) const;
  void store(LLVMValueRef value, LLVMValueRef base, LLVMValueRef offset) const;
  Wide load_into_all_lanes(LLVMValueRef base, LLVMValueRef offset);
  Wide gather(LLVMValueRef base, const Wide& offsets);
  /// The four floats from each offset on.
  std::array<Wide, 4> gather_four(LLVMValueRef base, const Wide& offsets);
  /// The same for two, which leaves the last two empty.
  std::array<Wide, 4> gather_two(LLVMValueRef base, const Wide& offsets);
  LLVMValueRef address(LLVMTypeRef type, LLVMValueRef base, LLVMValueRef offset) const;
  void scatter(const Wide& values, LLVMValueRef base, const Wide& offsets) const;
  [[nodiscard]] LLVMValueRef lane(LLVMValueRef numbers, unsigned number) const;

  /// A variable, which LLVM turns into registers. It is a `Wide` of addresses.
  Wide variable(LLVMTypeRef type, std::size_t parts);
  Wide read(const Wide& variable);
  void write(const Wide& variable, const Wide& value) const;

  [[nodiscard]] LLVMBasicBlockRef new_label() const;
  /// Goes on writing at a label.
  void place(LLVMBasicBlockRef label) const;

 private:
  /// `source` gives the place of each number of the result among those of `a` and then `b`.
  LLVMValueRef mingle(LLVMValueRef a, LLVMValueRef b, unsigned count,
                      const std::function<unsigned(unsigned)>& source) const;

  LLVMValueRef as_flags(LLVMValueRef bits) const;
  LLVMValueRef as_bits(LLVMValueRef condition) const;

  LLVMValueRef function_;
};

}  // namespace octaray::glsl
