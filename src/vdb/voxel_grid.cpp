#include "vdb/voxel_grid.h"

// It must come before any of OpenVDB's headers.
#include "vdb/grid_file.h"
//
#include <nanovdb/util/OpenToNanoVDB.h>
#include <nanovdb/util/SampleFromVoxels.h>

#include <algorithm>

#include "import/input_file.h"
#include "math/digest.h"
#include "octaray/error.h"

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

}  // namespace

struct VoxelGrid::Voxels {
  nanovdb::GridHandle<> handle;
  Affine<float> to_voxels;
};

VoxelGrid::VoxelGrid(const std::filesystem::path& file, const std::string& name) {
  const openvdb::FloatGrid::Ptr grid = read_grid(file, name, GridKind::density);
  // As in other renderers, what is not active is empty.
  for (auto value = grid->beginValueOff(); value; ++value) value.setValue(grid->background());
  majorants_ = majorants_of(*grid);
  voxels_ = std::make_shared<Voxels>(
      Voxels{nanovdb::openToNanoVDB(*grid, nanovdb::StatsMode::Disable, nanovdb::ChecksumMode::Disable),
             cast<float>(to_voxels(*grid))});
  std::ifstream stream = open_input(file);
  digest_ = digest_of(stream, UINT64_MAX, octaray::digest(name));
}

[[gnu::flatten]] void VoxelGrid::sample(std::span<const Vec3<float>> points, std::span<float> values) const {
  const auto accessor = voxels_->handle.grid<float>()->getAccessor();
  const nanovdb::SampleFromVoxels<decltype(accessor), 1, false> sampler(accessor);
  std::ranges::transform(points, values.begin(), [&](const Vec3<float>& point) {
    constexpr float farthest_voxel = 1e9F;
    const auto [x, y, z] =
        clamp(voxels_->to_voxels.point(point), splat(-farthest_voxel), splat(farthest_voxel));
    return sampler(nanovdb::Vec3f(x, y, z));
  });
}

}  // namespace octaray
