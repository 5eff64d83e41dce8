#pragma once

#include <tbb/enumerable_thread_specific.h>

#include "meshing/progress.h"
#include "meshing/solids.h"

namespace octaray::meshing {

/// Which nodes of the lattice are inside: an octree that the pruner has opened only near the surface. Each
/// node's sign is found once, so any two blocks agree on it however their programs round.
class SignTree {
 public:
  using Region = SolidProbe::Region;
  /// A bit for each node along X, in rows by Y and then Z.
  using Signs = std::array<std::uint16_t, std::size_t{block_cells} * block_cells>;

  struct Cube {
    Region region = Region::outside;
    std::unique_ptr<std::array<Cube, 8>> children{};
    /// The rest is for a block that may be near the surface.
    Code code{};
    std::unique_ptr<Signs> signs{};  ///< Null if they are all as `region` says.
  };

  /// Programs hold for `reach` cells around their blocks. Throws `Error` if there are too many.
  SignTree(const Solids& solids, double reach, Progress& progress);

  /// `place` counts in cubes of this level, of which 0 is the blocks. It is a larger cube if that has no
  /// children.
  [[nodiscard]] const Cube& cube_at(const Place& place, int level = 0) const;
  [[nodiscard]] const Cube& block_around(const Vector& point) const;
  /// For `Signs`, whether the block has any of its own or not.
  [[nodiscard]] static std::uint16_t row_of(const Cube& block, int y, int z);

  /// Calls `visit(cube, its first node, its side in cells)` for each that has no children, in order.
  void for_each_leaf(const std::function<void(const Cube&, const Place&, int)>& visit) const;

  /// Calls `visit(probe, points in the field, their numbers)` for those in each block that has a program.
  void for_each_block_of(std::span<const Vector> points,
                         const std::function<void(SolidProbe&, std::span<const Vec3<float>>,
                                                  std::span<const std::size_t>)>& visit) const;
  /// About how far outside each point is, in cells. It is infinite for one that is in no such block.
  [[nodiscard]] std::vector<float> heights_of(std::span<const Vector> points) const;

  /// This thread's own, with a block's program in use.
  SolidProbe& probe_for(const Cube& block) const;

 private:
  void open(Cube& cube, const Code& code, const Place& corner, int level);
  void find_signs(Cube& block, const Place& corner) const;

  const Solids& solids_;
  const Lattice& lattice_;
  double reach_;
  Progress& progress_;
  Cube root_;
  std::atomic<std::size_t> blocks_ = 0;
  mutable tbb::enumerable_thread_specific<std::unique_ptr<SolidProbe>> probes_;
};

}  // namespace octaray::meshing
