#pragma once

#include <filesystem>
#include <memory>
#include <span>

#include "math/affine.h"
#include "math/triangle.h"

namespace octaray {

/// Signed distances in a narrow band, from a .vdb file. Points and distances are in voxels, each of which is
/// at whole coordinates. Any thread may read it.
class LevelSet {
 public:
  /// An empty name stands for the only level set. Throws `Error`.
  LevelSet(const std::filesystem::path& file, const std::string& name);

  /// Of the nearest voxels. Beyond the band, only the sign is right.
  void sample(std::span<const Vec3<float>> points, std::span<float> values) const;
  /// How far from the surface its values hold.
  [[nodiscard]] float band() const;
  /// Its surface, to within a part of a voxel.
  [[nodiscard]] std::vector<Triangle<float>> triangles() const;
  /// To the file's space.
  [[nodiscard]] const Transform& frame() const { return frame_; }
  /// Of the file's bytes and the name.
  [[nodiscard]] std::uint64_t digest() const { return digest_; }

 private:
  struct Voxels;

  std::shared_ptr<const Voxels> voxels_;
  Transform frame_;
  std::uint64_t digest_;
};

}  // namespace octaray
