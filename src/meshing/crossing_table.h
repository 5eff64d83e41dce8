#pragma once

#include <unordered_map>

#include "meshing/patch.h"
#include "meshing/sign_tree.h"

namespace octaray::meshing {

/// Where the surface crosses the lattice's edges, and its normals there. A block has the edges that start at
/// its nodes.
class CrossingTable {
 public:
  /// With `heeds_looks`, vertices are pinned where the colour or the material changes.
  CrossingTable(const Solids& solids, const SignTree& tree, bool heeds_looks, Progress& progress);

  /// Whether any cell of a cube has corners that differ. `place` and `level` are as for `cube_at`.
  [[nodiscard]] bool may_have_surface(const Place& place, int level) const;
  [[nodiscard]] std::size_t block_count() const { return blocks_.size(); }
  /// By marching cubes.
  [[nodiscard]] Patch patch_of(const Place& block) const;

 private:
  struct Crossing {
    float along;
    float height;  ///< Of that point above the true surface, in cells.
    Vec3<float> normal;
    std::uint16_t edge;  ///< In its block.
    std::uint16_t label = 0;
  };
  class Neighbourhood;

  void list_blocks(const Place& place, int level, std::vector<Place>& places) const;
  [[nodiscard]] std::vector<Crossing> crossings_of(const Place& block, bool heeds_looks) const;

  const Solids& solids_;
  const SignTree& tree_;
  std::unordered_map<std::uint64_t, std::vector<Crossing>> blocks_;
};

}  // namespace octaray::meshing
