#include "vdb/grid_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "import/input_file.h"
#include "octaray/error.h"
#include "text/suggest.h"

namespace octaray {
namespace {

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

openvdb::FloatGrid::Ptr choose_grid(const std::filesystem::path& file, const std::string& name,
                                    GridKind kind) {
  const bool wants_level_set = kind == GridKind::level_set;
  const std::string wanted = name.empty() && !wants_level_set ? "density" : name;
  std::vector<std::string> names;
  std::vector<openvdb::FloatGrid::Ptr> likely;
  openvdb::FloatGrid::Ptr last;
  for (const openvdb::GridBase::Ptr& grid : read_grids(file)) {
    if (!grid->isType<openvdb::FloatGrid>()) continue;
    last = openvdb::gridPtrCast<openvdb::FloatGrid>(grid);
    if (names.emplace_back(grid->getName()) == wanted) return last;
    if (wants_level_set && grid->getGridClass() == openvdb::GRID_LEVEL_SET) likely.push_back(last);
  }
  if (name.empty() && names.size() == 1) return last;
  if (name.empty() && likely.size() == 1) return likely.front();
  const std::string lack =
      wanted.empty() ? "no single level set" : "no grid of floats called " + in_quotes(wanted);
  throw Error(
      fmt::format("'{}' has {}{}{}", file.string(), lack,
                  names.empty() ? "" : fmt::format("; '{}' can be: ", wants_level_set ? "grid" : "name"),
                  fmt::join(names, ", ")));
}

}  // namespace

openvdb::FloatGrid::Ptr read_grid(const std::filesystem::path& file, const std::string& name, GridKind kind) {
  openvdb::FloatGrid::Ptr grid = choose_grid(file, name, kind);
  const auto refuse_if = [&](bool condition, std::string_view cause) {
    if (condition)
      throw Error(fmt::format("the grid {} of '{}' {}", in_quotes(grid->getName()), file.string(), cause));
  };
  refuse_if(!grid->transform().isLinear(), "lies in a frustum: resample it to even voxels");
  if (kind == GridKind::density) {
    refuse_if(grid->getGridClass() == openvdb::GRID_LEVEL_SET,
              "is a level set: fill a 'grid' shape with a volume");
    return grid;
  }
  refuse_if(grid->getGridClass() == openvdb::GRID_FOG_VOLUME || !(grid->background() > 0),
            "is no level set: a 'grid' texture can give it to a volume as its density");
  refuse_if(uniform_scale(to_voxels(*grid)) == 0, "has voxels that are no cubes: resample it");
  return grid;
}

Transform to_voxels(const openvdb::FloatGrid& grid) {
  const auto image_of = [&](double x, double y, double z) { return as_vector(grid.worldToIndex({x, y, z})); };
  const Vector origin = image_of(0, 0, 0);
  return translation(origin) *
         from_columns(image_of(1, 0, 0) - origin, image_of(0, 1, 0) - origin, image_of(0, 0, 1) - origin);
}

}  // namespace octaray
