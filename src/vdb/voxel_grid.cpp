#include "vdb/voxel_grid.h"

#include <algorithm>
#include <array>

#include "import/input_file.h"
#include "math/digest.h"
#include "octaray/error.h"
#include "vdb/grid_file.h"

namespace octaray {
namespace {

/// A cell of majorants has at least so many voxels on a side, and the longest side so many cells at most.
constexpr int least_cell_voxels = 8;
constexpr int most_cells_across = 64;

MajorantGrid majorants_of(const openvdb::FloatGrid& grid) {
  // Interpolation spreads a voxel as far as its neighbours.
  const openvdb::CoordBBox box =
      grid.empty() ? openvdb::CoordBBox({0, 0, 0}, {0, 0, 0}) : grid.evalActiveVoxelBoundingBox();
  const Vector low = as_vector(box.min()) - splat(1.0);
  const Vector extent = as_vector(box.max()) + splat(1.0) - low;
  const double side = max(largest(extent) / most_cells_across, double{least_cell_voxels});
  const Transform to_cells = scaling(splat(1 / side)) * translation(-low);
  MajorantGrid majorants{cast<float>(to_cells * to_voxels(grid)), cast<int>(extent / side) + splat(1), {}};
  const auto [columns, rows, layers] = majorants.size;
  majorants.values.assign(std::size_t{1} * columns * rows * layers + 1, max(grid.background(), 0.0F));
  for (auto value = grid.cbeginValueOn(); value; ++value) {
    if (!std::isfinite(*value)) throw Error("the grid holds a value that is not a number");
    const openvdb::CoordBBox own = value.getBoundingBox();
    const Vec3<int> first = cast<int>(to_cells.point(as_vector(own.min()) - splat(1.0)));
    const Vec3<int> last = cast<int>(to_cells.point(as_vector(own.max()) + splat(1.0)));
    for (const openvdb::Coord& cell : openvdb::CoordBBox(first.x, first.y, first.z, last.x, last.y, last.z)) {
      float& bound = majorants.values[(std::size_t{1} * cell.z() * rows + cell.y()) * columns + cell.x()];
      bound = max(bound, *value);
    }
  }
  return majorants;
}

/// The eight voxels from a corner on, with Z changing fastest. Most such cubes lie within one leaf.
std::array<float, 8> cube_at(const openvdb::FloatGrid::ConstUnsafeAccessor& accessor,
                             const openvdb::Coord& corner) {
  using Leaf = openvdb::FloatTree::LeafNodeType;
  constexpr int side = Leaf::DIM;
  const auto is_last = [](int place) { return (place & (side - 1)) == side - 1; };
  const bool is_split = is_last(corner.x()) || is_last(corner.y()) || is_last(corner.z());
  const Leaf* const leaf = is_split ? nullptr : accessor.probeConstLeaf(corner);
  const float* const first = leaf != nullptr ? &leaf->getValue(corner) : nullptr;
  std::array<float, 8> cube{};
  for (int i = 0; float& value : cube) {
    const Vec3 step{i >> 2, i >> 1 & 1, i & 1};
    value = first != nullptr ? first[(step.x * side + step.y) * side + step.z]
                             : accessor.getValue(corner.offsetBy(step.x, step.y, step.z));
    ++i;
  }
  return cube;
}

}  // namespace

struct VoxelGrid::Voxels {
  openvdb::FloatGrid::ConstPtr grid;
  Affine<float> to_voxels;
};

VoxelGrid::VoxelGrid(const std::filesystem::path& file, const std::string& name) {
  const openvdb::FloatGrid::Ptr grid = read_grid(file, name, GridKind::density);
  // As in other renderers, what is not active is empty.
  for (auto value = grid->beginValueOff(); value; ++value) value.setValue(grid->background());
  majorants_ = majorants_of(*grid);
  voxels_ = std::make_shared<Voxels>(Voxels{grid, cast<float>(to_voxels(*grid))});
  std::ifstream stream = open_input(file);
  digest_ = digest_of(stream, UINT64_MAX, octaray::digest(name));
}

[[gnu::flatten]] void VoxelGrid::sample(std::span<const Vec3<float>> points, std::span<float> values) const {
  const auto accessor = voxels_->grid->getConstUnsafeAccessor();
  std::ranges::transform(points, values.begin(), [&](const Vec3<float>& point) {
    constexpr float farthest_voxel = 1e9F;
    const Vec3<float> place =
        clamp(voxels_->to_voxels.point(point), splat(-farthest_voxel), splat(farthest_voxel));
    const openvdb::Coord corner = openvdb::Coord::floor(openvdb::Vec3f(place.x, place.y, place.z));
    const Vec3<float> share = place - cast<float>(Vec3{corner.x(), corner.y(), corner.z()});
    const std::array<float, 8> cube = cube_at(accessor, corner);
    const auto in_face = [&](std::size_t first) {
      return mix(mix(cube[first], cube[first + 1], share.z), mix(cube[first + 2], cube[first + 3], share.z),
                 share.y);
    };
    return mix(in_face(0), in_face(4), share.x);
  });
}

}  // namespace octaray
