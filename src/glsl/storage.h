#pragma once

#include <vector>

#include "glsl/flow.h"
#include "glsl/spirv.h"
#include "glsl/term.h"

namespace octaray::glsl {

/// A variable or a part of one. With an index that is not known yet, it is one of several.
struct Pointer {
  SpirvId type = 0;
  bool in_memory = false;
  std::vector<std::uint32_t> offsets{};  ///< Of each candidate among the flow's variables; in memory, of one.
  Id choice = 0;                         ///< Which candidate is meant; in memory, a further offset.
};

/// Gives GLSL's variables a place. Most are nodes that the flow follows. Large ones that are written by index
/// are in memory. All start as zeros, as in WebGL, and every index is held within its array.
class Storage {
 public:
  Storage(const Module& module, Graph& graph, Flow& flow) : module_(module), graph_(graph), flow_(flow) {}

  Pointer allocate(SpirvId type, bool is_written_by_index, int line);
  [[nodiscard]] Terms zeros(SpirvId type) const;
  [[nodiscard]] Pointer element(Pointer whole, Term index) const;
  Terms load(const Pointer& from);
  void store(const Pointer& to, const Terms& value);

  /// See `Lazily`.
  Terms lazily(Term flag, const Terms& otherwise, const std::function<Terms()>& compute);
  /// In numbers.
  [[nodiscard]] std::uint32_t memory_size() const { return memory_size_; }
  /// How many candidates have been read or written so far.
  [[nodiscard]] std::size_t effort() const { return effort_; }

 private:
  void clear_memory(std::uint32_t first, std::uint32_t size, int line);
  [[nodiscard]] Id address(const Pointer& pointer, std::size_t part) const;

  const Module& module_;
  Graph& graph_;
  Flow& flow_;
  std::uint32_t memory_size_ = 0;
  std::size_t effort_ = 0;
};

}  // namespace octaray::glsl
