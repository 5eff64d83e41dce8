#pragma once

#include <vector>

#include "glsl/channel.h"
#include "glsl/storage.h"

namespace octaray::glsl {

/// Turns the SPIR-V instructions that neither branch nor call into nodes, and remembers what each gave.
class Expressions {
 public:
  /// Without neighbouring pixels, derivatives are refused and textures are read at their finest.
  Expressions(const Module& module, Graph& graph, Storage& storage, const Channels& channels)
      : values(module.id_count()),
        pointers(module.id_count()),
        module_(module),
        graph_(graph),
        storage_(storage),
        channels_(channels) {}

  std::vector<Terms> values;
  std::vector<Pointer> pointers;
  bool has_neighbours = true;

  void run(const Instruction& instruction);
  /// A value that is an error if anything needs it.
  Terms refused(SpirvId type, int line, const std::string& cause);

 private:
  Terms compute(const Instruction& instruction);
  Terms rearrange(const Instruction& instruction);
  Terms call_builtin(const Instruction& instruction);
  Terms read_channel(const Instruction& instruction);
  [[nodiscard]] std::vector<Terms> values_of(std::span<const SpirvId> ids) const;

  const Module& module_;
  Graph& graph_;
  Storage& storage_;
  const Channels& channels_;
};

}  // namespace octaray::glsl
