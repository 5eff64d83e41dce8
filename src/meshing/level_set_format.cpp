#include <ranges>

#include "math/morton.h"
#include "meshing/mesh_formats.h"
#include "parallel/parallel.h"
#include "vdb/level_set_writer.h"

namespace octaray::meshing {
namespace {

constexpr std::size_t blocks_at_once = 1024;
constexpr int block_nodes = block_cells * block_cells * block_cells;

struct NearBlock {
  const SignTree::Cube* cube;
  Place corner;
  std::vector<float> distances{};
};

void measure_block(const sdf::TriangleSoup& soup, const sdf::FieldKernels& kernels, NearBlock& block) {
  std::vector<Vec3<float>> points(block_nodes);
  for (int i = 0; i < block_nodes; ++i) points[i] = cast<float>(block.corner + morton_place(i));
  std::vector<float> distances(block_nodes);
  kernels.soup_distances(soup, points, LevelSetWriter::band, distances);
  block.distances.resize(block_nodes);
  for (int i = 0; i < block_nodes; ++i) {
    const auto [x, y, z] = morton_place(i);
    const bool is_inside = (SignTree::row_of(*block.cube, y, z) >> x & 1) != 0;
    block.distances[(z * block_cells + y) * block_cells + x] = is_inside ? -distances[i] : distances[i];
  }
}

}  // namespace

std::string as_level_set(const Patch& patch, const Solids& solids, const SignTree& tree, Progress& progress) {
  std::vector<Triangle<float>> triangles;
  triangles.reserve(patch.faces.size());
  const auto corner = [&](std::uint32_t vertex) { return cast<float>(patch.vertices[vertex].position); };
  for (const auto [a, b, c] : patch.faces) triangles.push_back({corner(a), corner(b), corner(c)});
  const sdf::TriangleSoup soup(triangles);

  LevelSetWriter writer(solids.lattice().in_scene({}), solids.lattice().cell);
  std::vector<NearBlock> blocks;
  tree.for_each_leaf([&](const SignTree::Cube& cube, const Place& first, int side) {
    if (!cube.code.empty()) return blocks.push_back({&cube, first});
    if (cube.region == SignTree::Region::inside) writer.fill_inside(first, side);
  });
  for (const auto some : blocks | std::views::chunk(blocks_at_once)) {
    progress.stop_if_cancelled();
    parallel_for(some.size(), [&](std::size_t i) {
      measure_block(soup, solids.field_kernels(), some[static_cast<std::ptrdiff_t>(i)]);
    });
    for (NearBlock& block : some)
      writer.set_cube(block.corner, block_cells, std::exchange(block.distances, {}));
  }
  return writer.bytes();
}

}  // namespace octaray::meshing
