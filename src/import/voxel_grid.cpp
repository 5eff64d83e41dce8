#include "import/voxel_grid.h"

#ifdef __clang__
// Boost 1.74 counts past the ends of these, which Clang allows only if they have a fixed type.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define int_float_mixture_enum \
  int_float_mixture_enum:      \
  int
#define sign_mixture_enum \
  sign_mixture_enum:      \
  int
#define udt_builtin_mixture_enum \
  udt_builtin_mixture_enum:      \
  int
// NOLINTEND(bugprone-macro-parentheses)
#include <boost/numeric/conversion/int_float_mixture_enum.hpp>
#include <boost/numeric/conversion/sign_mixture_enum.hpp>
#include <boost/numeric/conversion/udt_builtin_mixture_enum.hpp>
#undef int_float_mixture_enum
#undef sign_mixture_enum
#undef udt_builtin_mixture_enum
#endif

#include <fmt/format.h>
#include <nanovdb/util/OpenToNanoVDB.h>
#include <nanovdb/util/SampleFromVoxels.h>
#include <openvdb/io/Stream.h>
#include <openvdb/openvdb.h>

#include <algorithm>

#include "import/input_file.h"
#include "math/digest.h"
#include "octaray/error.h"
#include "text/suggest.h"

namespace octaray {
namespace {

/// A cell of majorants has at least so many voxels on a side, and the longest side so many cells at most.
constexpr int least_cell_voxels = 8;
constexpr int most_cells_across = 64;

openvdb::GridPtrVec read_grids(const std::filesystem::path& file) {
  openvdb::initialize();
  std::ifstream stream = open_input(file);
  // OpenVDB itself would read on past the end of a cut file.
  stream.exceptions(std::ios::failbit | std::ios::badbit);
  try {
    return *openvdb::io::Stream(stream, /*delayLoad=*/false).getGrids();
  } catch (const std::exception&) {
    throw Error(fmt::format("'{}' is damaged, cut short or not a .vdb file", file.string()));
  }
}

openvdb::FloatGrid::Ptr choose_grid(const openvdb::GridPtrVec& grids, const std::string& name,
                                    const std::filesystem::path& file) {
  const std::string wanted = name.empty() ? "density" : name;
  std::vector<std::string> names;
  openvdb::FloatGrid::Ptr last;
  for (const openvdb::GridBase::Ptr& grid : grids) {
    if (!grid->isType<openvdb::FloatGrid>()) continue;
    last = openvdb::gridPtrCast<openvdb::FloatGrid>(grid);
    if (names.emplace_back(grid->getName()) == wanted) return last;
  }
  if (name.empty() && names.size() == 1) return last;
  throw Error(fmt::format("'{}' has no grid of floats called {}{}{}", file.string(), in_quotes(wanted),
                          names.empty() ? "" : "; 'name' can be: ", fmt::join(names, ", ")));
}

Vector as_vector(const auto& v) { return {1.0 * v.x(), 1.0 * v.y(), 1.0 * v.z()}; }

Transform to_voxels(const openvdb::FloatGrid& grid) {
  const auto image_of = [&](double x, double y, double z) { return as_vector(grid.worldToIndex({x, y, z})); };
  const Vector origin = image_of(0, 0, 0);
  return translation(origin) *
         from_columns(image_of(1, 0, 0) - origin, image_of(0, 1, 0) - origin, image_of(0, 0, 1) - origin);
}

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
  const openvdb::FloatGrid::Ptr grid = choose_grid(read_grids(file), name, file);
  const auto refuse_if = [&](bool condition, std::string_view cause) {
    if (condition)
      throw Error(fmt::format("the grid {} of '{}' {}", in_quotes(grid->getName()), file.string(), cause));
  };
  refuse_if(grid->getGridClass() == openvdb::GRID_LEVEL_SET, "is a level set: convert it to a fog volume");
  refuse_if(!grid->transform().isLinear(), "lies in a frustum: resample it to even voxels");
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
