#include "vdb/voxel_grid.h"

// It must come before any of OpenVDB's headers.
#include "vdb/grid_file.h"
//
// NanoVDB is sampled a quarter sooner, but conda-forge does not have it.
#if __has_include(<nanovdb/util/OpenToNanoVDB.h>)
#include <nanovdb/util/OpenToNanoVDB.h>
#include <nanovdb/util/SampleFromVoxels.h>
#else
#include <openvdb/tools/Interpolation.h>
#endif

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

/// Its `sampler` interpolates at places in voxels, for one thread.
struct VoxelGrid::Voxels {
#ifdef NANOVDB_MAJOR_VERSION_NUMBER
  explicit Voxels(const openvdb::FloatGrid::Ptr& grid)
      : handle(nanovdb::openToNanoVDB(*grid, nanovdb::StatsMode::Disable, nanovdb::ChecksumMode::Disable)) {}
  [[nodiscard]] auto sampler() const {
    return [accessor = handle.grid<float>()->getAccessor()](float x, float y, float z) {
      return nanovdb::createSampler<1, decltype(accessor), false>(accessor)(nanovdb::Vec3f(x, y, z));
    };
  }
  nanovdb::GridHandle<> handle;
#else
  explicit Voxels(openvdb::FloatGrid::Ptr own) : grid(std::move(own)) {}
  [[nodiscard]] auto sampler() const {
    return [accessor = grid->getConstUnsafeAccessor()](float x, float y, float z) {
      return openvdb::tools::BoxSampler::sample(accessor, openvdb::Vec3R(x, y, z));
    };
  }
  openvdb::FloatGrid::Ptr grid;
#endif
};

VoxelGrid::VoxelGrid(const std::filesystem::path& file, const std::string& name) {
  const openvdb::FloatGrid::Ptr grid = read_grid(file, name, GridKind::density);
  // As in other renderers, what is not active is empty.
  for (auto value = grid->beginValueOff(); value; ++value) value.setValue(grid->background());
  majorants_ = majorants_of(*grid);
  voxels_ = std::make_shared<Voxels>(grid);
  to_voxels_ = cast<float>(to_voxels(*grid));
  std::ifstream stream = open_input(file);
  digest_ = digest_of(stream, UINT64_MAX, octaray::digest(name));
}

[[gnu::flatten]] void VoxelGrid::sample(std::span<const Vec3<float>> points, std::span<float> values) const {
  const auto sampler = voxels_->sampler();
  std::ranges::transform(points, values.begin(), [&](const Vec3<float>& point) {
    constexpr float farthest_voxel = 1e9F;
    const auto [x, y, z] = clamp(to_voxels_.point(point), splat(-farthest_voxel), splat(farthest_voxel));
    return sampler(x, y, z);
  });
}

}  // namespace octaray
