#include "vdb/level_set_writer.h"

// It must come before any of OpenVDB's headers.
#include "vdb/grid_file.h"
//
#include <fmt/format.h>
#include <openvdb/tools/Prune.h>

#include <sstream>

#include "math/digest.h"

namespace octaray {

struct LevelSetWriter::Voxels {
  openvdb::FloatGrid::Ptr grid;
  float size;
};

LevelSetWriter::LevelSetWriter(const Vector& origin, double voxel_size) {
  openvdb::initialize();
  const auto grid = openvdb::createLevelSet<openvdb::FloatGrid>(voxel_size, band);
  grid->setName("surface");
  grid->transform().postTranslate({origin.x, origin.y, origin.z});
  voxels_ = std::make_shared<Voxels>(grid, static_cast<float>(voxel_size));
}

void LevelSetWriter::fill_inside(const Vec3<int>& corner, int side) {
  voxels_->grid->fill(openvdb::CoordBBox::createCube({corner.x, corner.y, corner.z}, side),
                      -voxels_->grid->background(), /*active=*/false);
}

void LevelSetWriter::set_cube(const Vec3<int>& corner, int side, std::span<const float> distances) {
  auto accessor = voxels_->grid->getAccessor();
  for (int i = 0; const float distance : distances) {
    const openvdb::Coord place(corner.x + i % side, corner.y + i / side % side, corner.z + i / side / side);
    if (abs(distance) < band) {
      accessor.setValue(place, distance * voxels_->size);
    } else if (distance < 0) {
      accessor.setValueOff(place, -voxels_->grid->background());
    }
    ++i;
  }
}

std::string LevelSetWriter::bytes() const {
  openvdb::tools::pruneLevelSet(voxels_->grid->tree());
  std::ostringstream stream(std::ios::binary);
  openvdb::io::Stream(stream).write(openvdb::GridCPtrVec{voxels_->grid});
  std::string bytes = std::move(stream).str();
  // OpenVDB draws a random UUID for each file. This one follows from the rest, so the same grid has the same
  // bytes.
  constexpr std::size_t uuid_start = 21;
  constexpr std::size_t uuid_size = 36;
  const std::uint64_t contents = digest(std::string_view(bytes).substr(uuid_start + uuid_size));
  return bytes.replace(uuid_start, uuid_size,
                       fmt::format("{:08x}-0000-8000-8000-{:012x}", contents >> 32, contents & 0xffffffffU));
}

}  // namespace octaray
