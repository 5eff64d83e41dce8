#pragma once

#include <array>

#include "sdf/cell_tree.h"
#include "sdf/pruner.h"
#include "sdf/stepper.h"

namespace octaray::sdf {

/// Marches a block of rays that travel together. The cone around them is cut into a slab for each lane,
/// so one evaluation shows which slabs are empty and what is left of the program in the others.
class ConeMarcher {
 public:
  ConeMarcher(const CellTree& tree, Stepper& stepper);

  /// Marches from `near` on. Returns where the cone became too wide to follow, or `unlimited` if it never
  /// did.
  float march(const Query& block, const Cone& cone, float near);

 private:
  static constexpr int deepest_zoom = 3;

  void search(const Program& program, float near, float far, int zoom);
  void march_stretch(const Program& program, float near, float far);

  const CellTree& tree_;
  Stepper& stepper_;
  Query block_{};
  Cone cone_{};
  float farthest_ = 0;
  bool packets_loaded_ = false;
  std::vector<Pruner> pruners_;
  std::array<Program, deepest_zoom + 1> pruned_;
  std::array<WalkerPacket, block_packets> packets_{};
};

}  // namespace octaray::sdf
