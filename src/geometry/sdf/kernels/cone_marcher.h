#pragma once

#include <array>

#include "geometry/sdf/kernels/landing_programs.h"
#include "geometry/sdf/kernels/pruner.h"
#include "geometry/sdf/kernels/stepper.h"

namespace octaray::sdf {

/// Marches blocks of rays that travel together. The cone around them is cut into a slab for each lane, so
/// one evaluation shows which slabs are empty and what is left of the program in the others. A sheaf's hull
/// does that first, and its blocks then look again where it found something.
class ConeMarcher {
 public:
  ConeMarcher(const CellTree& tree, Stepper& stepper, LandingPrograms& programs);

  /// Returns where each block has to go on ray by ray, or `unlimited` if it is done.
  std::array<float, sheaf_blocks> march(const Query& blocks, const Sheaf& sheaf);

 private:
  /// How often a run of slabs may be cut again into thinner ones.
  static constexpr int deepest_zoom = 4;

  /// Some of the sheaf's blocks, as a bit for each, and a cone around them.
  struct Bundle {
    const Cone& cone;
    unsigned members;
  };

  void follow(const Bundle& bundle, float near);
  void search(const Bundle& bundle, const Program& program, float near, float far, int zoom);
  void look_closer(const Bundle& bundle, const Program& program, float near, float far, int zoom);
  void march_stretch(int block, const Program& program, float near, float far);
  [[nodiscard]] float farthest_of(unsigned members) const;

  const CellTree& tree_;
  Stepper& stepper_;
  const FieldView& view_;
  LandingPrograms& programs_;
  Query blocks_{};
  const Sheaf* sheaf_ = nullptr;
  std::array<float, sheaf_blocks> farthest_{};  ///< Of each block's rays that have not landed.
  std::array<float, sheaf_blocks> handed_over_{};
  unsigned loaded_ = 0;
  int cell_cost_ = 0;
  std::vector<Pruner> pruners_;
  std::array<Program, deepest_zoom + 1> pruned_;
  std::array<SteppedPacket, sheaf_packets> packets_{};
};

}  // namespace octaray::sdf
