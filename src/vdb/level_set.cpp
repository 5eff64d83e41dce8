#include "vdb/level_set.h"

// It must come before any of OpenVDB's headers.
#include "vdb/grid_file.h"
//
#include <openvdb/tools/VolumeToMesh.h>

#include "import/input_file.h"
#include "math/digest.h"
#include "octaray/error.h"

namespace octaray {

struct LevelSet::Voxels {
  openvdb::FloatGrid::Ptr grid;
  openvdb::Coord middle;  ///< Points count from here, so that floats hold them wherever the grid lies.
  float per_length;
};

LevelSet::LevelSet(const std::filesystem::path& file, const std::string& name) {
  const openvdb::FloatGrid::Ptr grid = read_grid(file, name, GridKind::level_set);
  bool has_inside = false;
  for (auto value = grid->cbeginValueOn(); value; ++value) {
    if (!std::isfinite(*value)) throw Error("the grid holds a value that is not a number");
    has_inside = has_inside || *value < 0;
  }
  if (!has_inside) throw Error("the level set of '" + file.string() + "' is empty");
  const openvdb::Coord middle = openvdb::Coord::round(grid->evalActiveVoxelBoundingBox().getCenter());
  frame_ = inverse(to_voxels(*grid)) * translation(as_vector(middle));
  grid->setTransform(openvdb::math::Transform::createLinearTransform());
  grid->transform().postTranslate(-middle.asVec3d());
  voxels_ = std::make_shared<Voxels>(grid, middle, static_cast<float>(1 / length(frame_.x)));
  std::ifstream stream = open_input(file);
  digest_ = digest_of(stream, UINT64_MAX, octaray::digest(name));
}

void LevelSet::sample(std::span<const Vec3<float>> points, std::span<float> values) const {
  const auto accessor = voxels_->grid->getConstUnsafeAccessor();
  std::ranges::transform(points, values.begin(), [&](const Vec3<float>& p) {
    return accessor.getValue(voxels_->middle + openvdb::Coord::round(openvdb::Vec3s(p.x, p.y, p.z))) *
           voxels_->per_length;
  });
}

float LevelSet::band() const { return voxels_->grid->background() * voxels_->per_length; }

std::vector<Triangle<float>> LevelSet::triangles() const {
  std::vector<openvdb::Vec3s> points;
  std::vector<openvdb::Vec4I> quads;
  openvdb::tools::volumeToMesh(*voxels_->grid, points, quads);
  std::vector<Triangle<float>> all;
  all.reserve(2 * quads.size());
  for (const openvdb::Vec4I& quad : quads) {
    const auto corner = [&](int number) { return cast<float>(as_vector(points[quad[number]])); };
    all.push_back({corner(0), corner(1), corner(2)});
    all.push_back({corner(0), corner(2), corner(3)});
  }
  return all;
}

}  // namespace octaray
