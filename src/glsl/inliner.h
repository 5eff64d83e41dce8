#pragma once

#include <functional>
#include <map>
#include <vector>

#include "glsl/expressions.h"

namespace octaray::glsl {

/// Follows SPIR-V's branches, loops and calls into one flow. Throws `Refusal`.
class Inliner {
 public:
  /// `initial(name)` gives what a global holds at first, or nothing for zeros.
  Inliner(const Module& module, Graph& graph, const Channels& channels,
          const std::function<Terms(const std::string&)>& initial);

  [[nodiscard]] Flow& flow() { return flow_; }
  [[nodiscard]] std::uint32_t memory_size() const { return storage_.memory_size(); }
  void do_without_neighbours() { expressions_.has_neighbours = false; }

  /// Each argument that is empty starts as zeros, and all are replaced by what the function leaves in them.
  /// A `discard` leaves zeros in everything.
  Terms call(SpirvId function, std::vector<Terms>& arguments);

  /// Told of each function before it is inlined.
  std::function<void(SpirvId function)> on_call;
  /// At such a call, what one of its parameters is given.
  Terms argument(SpirvId parameter);

 private:
  struct Frame {
    std::size_t block;
    Pointer returned;
  };

  Terms inline_call(SpirvId function, int line);
  void run_call(const Instruction& call);
  void run(SpirvId label, SpirvId stop);
  std::size_t run_straight(SpirvId label);
  SpirvId follow(SpirvId label, std::size_t end);
  SpirvId jump(SpirvId from, SpirvId to);
  void run_switch(SpirvId merge, const Instruction& choice);
  void run_loop(SpirvId header, std::size_t end);
  void try_unrolling(double size, const std::function<void()>& turn);
  void check_effort(int line) const;

  const Module& module_;
  Graph& graph_;
  Flow flow_;
  Storage storage_;
  Expressions expressions_;
  std::vector<Frame> frames_;
  std::map<SpirvId, std::size_t> exits_;  ///< The block that a jump to each of these labels leaves.
  std::size_t outermost_ = 0;
  std::size_t instructions_ = 0;
};

}  // namespace octaray::glsl
