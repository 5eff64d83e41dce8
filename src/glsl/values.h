#pragma once

#include <array>
#include <map>
#include <tuple>

#include "glsl/assembler.h"
#include "glsl/channel.h"
#include "glsl/nan_sources.h"
#include "glsl/plan.h"

namespace octaray::glsl {

/// The parameters of a `NativeFunction`.
enum Parameter : unsigned { inputs, outputs, frame, memory, cancel };

/// Writes the instructions of nodes, and remembers the registers that hold each.
class Values {
 public:
  Values(const Code& code, const Plan& plan, const Channels& channels, Assembler& assembler)
      : code_(code),
        plan_(plan),
        channels_(channels),
        asm_(assembler),
        nan_sources_(code.graph),
        held_(code.graph.size()) {}

  Wide operator[](Id id);
  void set(Id id, Wide value) { held_[id] = std::move(value); }
  void compute_node(Id id);

  Wide load(Id address, std::uint32_t first = 0);
  void store(Id address, const Wide& value, const Wide& mask);
  void store_outputs();

 private:
  Wide arithmetic(const Node& node, const Plan::Use& use);
  Wide texel(Id id);
  Wide look_up(LLVMValueRef base, Id index, std::uint32_t first);
  /// Of one register of an element, or of each lane, in memory.
  LLVMValueRef register_offset(LLVMValueRef element, std::size_t part);
  Wide lane_offsets(const Wide& elements);
  Wide each_register(const std::function<LLVMValueRef(std::size_t)>& make);

  const Code& code_;
  const Plan& plan_;
  const Channels& channels_;
  Assembler& asm_;
  NanSources nan_sources_;
  std::vector<Wide> held_;
  /// By their first word, their channel, and the statement that they are loaded before.
  std::map<std::tuple<Id, std::uint32_t, std::uint32_t>, std::array<Wide, 4>> whole_texels_;
};

}  // namespace octaray::glsl
