#pragma once

#include <memory>
#include <span>
#include <string>

#include "octaray/values.h"

namespace octaray {

/// Makes a .vdb file of one level set, called `surface`. Places and distances are in voxels. It serves one
/// thread at a time.
class LevelSetWriter {
 public:
  static constexpr float band = 3;

  /// Voxel 0, 0, 0 is at `origin`.
  LevelSetWriter(const Vector& origin, double voxel_size);

  void fill_inside(const Vec3<int>& corner, int side);
  /// X counts fastest. A distance that is beyond the band gives only its sign.
  void set_cube(const Vec3<int>& corner, int side, std::span<const float> distances);
  [[nodiscard]] std::string bytes() const;

 private:
  struct Voxels;
  std::shared_ptr<Voxels> voxels_;
};

}  // namespace octaray
