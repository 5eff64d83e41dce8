#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <spirv/unified1/spirv.hpp>
#include <string>
#include <vector>

namespace octaray::glsl {

using SpirvId = std::uint32_t;

struct Instruction {
  spv::Op op = spv::OpNop;
  SpirvId type = 0;
  SpirvId result = 0;
  std::span<const std::uint32_t> operands{};
  int line = 0;
};

struct Type {
  spv::Op kind = spv::OpNop;
  std::uint32_t size = 0;        ///< In numbers.
  std::uint32_t count = 0;       ///< Of its elements, columns or members.
  std::vector<SpirvId> parts{};  ///< A struct's members, or the one type that others hold or point to.
  bool is_wide = false;          ///< Whether it has numbers of 64 bits.
};

/// Instructions by their position, from the first up to the second.
struct Stretch {
  std::size_t begin;
  std::size_t end;
};

/// What a stretch of code does, with all that it calls.
struct Effects {
  struct Write {
    SpirvId variable;
    std::uint32_t offset;
    std::uint32_t size;
    auto operator<=>(const Write&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm
  };

  std::set<Write> writes{};
  double size = 0;  ///< In instructions, with those in loops counted several times.
};

/// An index of the SPIR-V that glslang wrote.
class Module {
 public:
  explicit Module(std::vector<std::uint32_t> words);
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;
  ~Module() = default;

  [[nodiscard]] const Instruction& operator[](std::size_t position) const { return instructions_[position]; }
  [[nodiscard]] std::size_t id_count() const { return positions_.size(); }
  [[nodiscard]] std::size_t position(SpirvId id) const { return positions_[id]; }
  [[nodiscard]] const Instruction& definition(SpirvId id) const { return instructions_[positions_[id]]; }
  [[nodiscard]] const Type& type(SpirvId id) const { return types_.at(id); }
  /// A function's has its parameters' types after a bracket.
  [[nodiscard]] const std::map<SpirvId, std::string>& names() const { return names_; }
  [[nodiscard]] Stretch globals() const { return {0, first_function_}; }
  [[nodiscard]] Stretch body(SpirvId function) const;

  struct Part {
    SpirvId type;
    std::uint32_t offset;
  };
  [[nodiscard]] Part part(SpirvId composite, std::uint32_t index) const;
  /// For each number of a type, whether it is a boolean.
  [[nodiscard]] std::vector<bool> flags_of(SpirvId id) const;

  [[nodiscard]] Effects effects(Stretch code) const;
  /// The sides of `if` statements that never come back to the loop whose `OpLoopMerge` is at this position.
  [[nodiscard]] std::vector<Stretch> leaving_branches(std::size_t loop) const;
  /// Whether a variable is ever written at an index that is not a literal.
  [[nodiscard]] bool is_written_by_index(SpirvId variable) const { return indexed_.contains(variable); }

 private:
  void add_type(const Instruction& declaration);
  Effects::Write written_by(SpirvId pointer, bool& is_indexed) const;

  std::vector<std::uint32_t> words_;
  std::vector<Instruction> instructions_;
  std::vector<std::size_t> positions_;
  std::map<SpirvId, Type> types_;
  std::map<SpirvId, std::string> names_;
  std::set<SpirvId> indexed_;
  std::size_t first_function_ = 0;
  mutable std::map<SpirvId, Effects> function_effects_;
};

}  // namespace octaray::glsl
