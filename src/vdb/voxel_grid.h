#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "math/affine.h"

namespace octaray {

/// Upper bounds of a function in a lattice of cells.
struct MajorantGrid {
  Affine<float> to_cells;
  Vec3<int> size;
  std::vector<float> values;  ///< X counts fastest. One more is for all the space outside.
};

/// A grid of floats from a .vdb file, in the space that the file gives it. Any thread may read it.
class VoxelGrid {
 public:
  /// An empty name stands for `density`, or for the only grid. Throws `Error`.
  VoxelGrid(const std::filesystem::path& file, const std::string& name);

  /// Trilinear.
  void sample(std::span<const Vec3<float>> points, std::span<float> values) const;

  [[nodiscard]] const MajorantGrid& majorants() const { return majorants_; }
  /// Of the file's bytes and the name.
  [[nodiscard]] std::uint64_t digest() const { return digest_; }

 private:
  struct Voxels;

  std::shared_ptr<const Voxels> voxels_;
  Affine<float> to_voxels_;
  MajorantGrid majorants_;
  std::uint64_t digest_;
};

}  // namespace octaray
