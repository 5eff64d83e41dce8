#pragma once

#include <vector>

#include "geometry/sdf/kernels/tape.h"

namespace octaray::sdf {

/// Finds the instructions that can matter within regions, after Barbier et al., "Lipschitz Pruning" (2025).
///
/// A pruned program need not give the same value everywhere in its region, only wherever that value is
/// within a window around 0; elsewhere it stays on the same side of the window. It has the same surface and
/// the same Lipschitz bound, so marching it finds the same hits. Each instruction hands its operands the
/// window that they must be exact in, and an operand that is wholly outside it is dropped.
class Pruner {
 public:
  explicit Pruner(std::size_t depth) : tape_(depth), demands_(depth) {}

  /// Looks at one ball in each lane, and returns those in which the field may come within `reach` of 0.
  Mask survey(std::span<const Node> nodes, const Program& program, const Float3& center, Float radius,
              Float reach);

  /// After a survey, the balls that are deeper inside than that.
  [[nodiscard]] Mask solid() const { return solid_; }

  /// After a survey, one program that serves all the chosen balls.
  void prune_for_all(Mask chosen, Program& pruned);

  /// After a survey, a program for each chosen lane.
  void prune_for_each(Mask chosen, std::span<Program> pruned);

  /// What is left of a field more than `margin` outside its core.
  Program beyond_core(const FieldCode& field, float margin);

 private:
  /// What is asked of an instruction.
  struct Demand {
    Interval window;
    Float fading_level;  ///< In a smooth join of many, operands above this have no effect worth a rounding.
    std::uint32_t join;  ///< The node of that join.
    Mask wanted;
    Mask untouchable;  ///< The region holds several copies of the shape, so nothing may be dropped.
  };
  struct Kept {
    std::uint32_t node;
    unsigned lanes;
  };

  template <bool for_all>
  void mark(Mask chosen);
  template <bool for_all>
  Mask divide(const Join& join, std::size_t position, Demand* operands) const;

  Tape tape_;
  std::span<const Node> nodes_;
  const Program* program_ = nullptr;
  Float reach_ = 0.0F;
  Mask solid_{false};
  std::vector<Demand> demands_;
  std::vector<Kept> kept_;
};

}  // namespace octaray::sdf
