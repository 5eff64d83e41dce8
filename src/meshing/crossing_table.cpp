#include "meshing/crossing_table.h"

#include "math/digest.h"
#include "math/triangle.h"
#include "meshing/cube_cases.h"
#include "parallel/parallel.h"

namespace octaray::meshing {
namespace {

constexpr double crossings_share_of_work = 0.3;
constexpr int nodes_across = block_cells + 1;
/// In cells. A vertex keeps this far from a node, so that no triangle is too small for floats.
constexpr float least_from_node = 0.03F;
/// A field that is flat at its surface says nothing of where its zero is.
constexpr float most_believed_height = 0.1F;
/// Colours are told apart in so many steps, evenly spaced as the eye sees them.
constexpr float color_steps = 12;
/// This holds a vertex within about a cell.
constexpr double pin_weight = 0.001;

std::uint64_t key_of_block(const Place& block) {
  return dot(cast<std::uint64_t>(block), Vec3{1ULL, 1ULL << 20, 1ULL << 40});
}

constexpr std::uint16_t edge_in_block(const Place& node, int axis) {
  return static_cast<std::uint16_t>(3 * ((node.z * block_cells + node.y) * block_cells + node.x) + axis);
}

constexpr Place node_of(int edge) {
  return {edge / 3 % block_cells, edge / 3 / block_cells % block_cells, edge / 3 / square(block_cells)};
}

std::uint16_t label_of(const Look& look, const Surface& surface) {
  const auto step = [](float x) { return static_cast<int>(sqrt(clamp(x, 0.0F, 1.0F)) * color_steps); };
  return static_cast<std::uint16_t>(
      Digest().add(digest(surface.material), digest(surface.name), each(look.color, step)).value());
}

/// Those on a triangle whose labels differ, and their neighbours, so that no colour runs across a large face.
void pin_borders(const std::vector<std::uint16_t>& labels, Patch& patch) {
  std::vector<std::uint8_t> nearness(labels.size());
  for (const auto [a, b, c] : patch.faces) {
    if (labels[a] != labels[b] || labels[a] != labels[c]) nearness[a] = nearness[b] = nearness[c] = 2;
  }
  for (const auto [a, b, c] : patch.faces) {
    if (((nearness[a] | nearness[b] | nearness[c]) & 2) == 0) continue;
    for (const std::uint32_t vertex : {a, b, c}) nearness[vertex] |= 1;
  }
  for (std::size_t i = 0; i < labels.size(); ++i) {
    if (nearness[i] != 0)
      patch.vertices[i].error.squares = patch.vertices[i].error.squares + splat(pin_weight);
  }
}

}  // namespace

/// The signs at all the corners of a block's cells, of which the last belong to its neighbours.
class CrossingTable::Neighbourhood {
 public:
  Neighbourhood(const SignTree& tree, const Place& block) {
    std::array<const SignTree::Cube*, 8> cubes{};
    for (int i = 0; i < 8; ++i) cubes[i] = &tree.cube_at(block + corner_of(i));
    for (int i = 0; i < square(nodes_across); ++i) {
      const int y = i % nodes_across;
      const int z = i / nodes_across;
      const auto row_in = [&](int x) -> std::uint32_t {
        return SignTree::row_of(*cubes[x + y / block_cells * 2 + z / block_cells * 4], y % block_cells,
                                z % block_cells);
      };
      rows_[i] = row_in(0) | (row_in(1) & 1U) << block_cells;
    }
  }

  [[nodiscard]] std::uint32_t row(int y, int z) const { return rows_[z * nodes_across + y]; }

  /// Calls `visit(cell, a bit for each corner that is inside)` for those whose corners differ, in order.
  void for_each_mixed_cell(auto visit) const {
    for (int i = 0; i < square(block_cells); ++i) {
      const int y = i % block_cells;
      const int z = i / block_cells;
      const std::array four{row(y, z), row(y + 1, z), row(y, z + 1), row(y + 1, z + 1)};
      const std::uint32_t any = four[0] | four[1] | four[2] | four[3];
      const std::uint32_t all = four[0] & four[1] & four[2] & four[3];
      for (std::uint32_t mixed = (any | any >> 1) & ~(all & all >> 1) & 0xffffU; mixed != 0;
           mixed &= mixed - 1) {
        const int x = std::countr_zero(mixed);
        visit(Place{x, y, z}, (four[0] >> x & 3U) | (four[1] >> x & 3U) << 2 | (four[2] >> x & 3U) << 4 |
                                  (four[3] >> x & 3U) << 6);
      }
    }
  }

 private:
  std::array<std::uint32_t, std::size_t{nodes_across} * nodes_across> rows_{};
};

CrossingTable::CrossingTable(const Solids& solids, const SignTree& tree, bool heeds_looks, Progress& progress)
    : solids_(solids), tree_(tree) {
  std::vector<Place> places;
  list_blocks({}, solids.lattice().levels, places);
  for (const Place& place : places) blocks_[key_of_block(place)];
  progress.begin_stage(crossings_share_of_work, places.size());
  parallel_for(places.size(), [&](std::size_t i) {
    blocks_.at(key_of_block(places[i])) = crossings_of(places[i], heeds_looks);
    progress.step();
  });
}

bool CrossingTable::may_have_surface(const Place& place, int level) const {
  const SignTree::Region region = tree_.cube_at(place, level).region;
  for (int i = 1; i < 8 && region != SignTree::Region::mixed; ++i) {
    if (tree_.cube_at(place + corner_of(i), level).region != region) return true;
  }
  return region == SignTree::Region::mixed;
}

void CrossingTable::list_blocks(const Place& place, int level, std::vector<Place>& places) const {
  if (!may_have_surface(place, level)) return;
  if (level == 0) return places.push_back(place);
  for (int child = 0; child < 8; ++child) list_blocks(place * 2 + corner_of(child), level - 1, places);
}

std::vector<CrossingTable::Crossing> CrossingTable::crossings_of(const Place& block, bool heeds_looks) const {
  const Lattice& lattice = solids_.lattice();
  const Neighbourhood signs(tree_, block);
  std::vector<Crossing> crossings;
  std::vector<Vec3<float>> inner;
  std::vector<Vec3<float>> points;
  signs.for_each_mixed_cell([&](const Place& node, unsigned inside) {
    for (int axis = 0; axis < 3; ++axis) {
      if (((inside ^ inside >> (1 << axis)) & 1U) == 0) continue;
      const bool starts_inside = (inside & 1U) != 0;
      const Vector start = cast<double>(block * block_cells + node);
      inner.push_back(lattice.in_field(starts_inside ? start : start + cast<double>(unit_along(axis))));
      points.push_back(lattice.in_field(starts_inside ? start + cast<double>(unit_along(axis)) : start));
      crossings.push_back({0.5F, 0, cast<float>(unit_along(axis)) * (starts_inside ? 1.0F : -1.0F),
                           edge_in_block(node, axis)});
    }
  });
  // Only a field whose slope is steeper than was thought has crossings where the pruner saw none.
  const SignTree::Cube& cube = tree_.cube_at(block);
  if (crossings.empty() || cube.code.empty()) return crossings;

  SolidProbe& probe = tree_.probe_for(cube);
  std::vector<FieldSample> samples(points.size());
  std::vector<Vec3<float>> normals(points.size());
  probe.close_in(inner, points);
  probe.differentiate(points, samples);
  for (std::size_t i = 0; Crossing& crossing : crossings) {
    const int axis = crossing.edge % 3;
    const double along = (component(points[i], axis) - component(lattice.corner, axis)) / lattice.cell -
                         component(block * block_cells + node_of(crossing.edge), axis);
    const Vec3<float> normal = direction_of(samples[i].gradient);
    const auto height = static_cast<float>(samples[i].value / length(samples[i].gradient) / lattice.cell);
    if (normal != Vec3<float>{}) crossing.normal = normal;
    crossing.along = clamp(static_cast<float>(along), least_from_node, 1 - least_from_node);
    crossing.height = (abs(height) < most_believed_height ? height : 0) +
                      (crossing.along - static_cast<float>(along)) * component(crossing.normal, axis);
    normals[i++] = crossing.normal;
  }
  std::vector<Look> looks(heeds_looks ? points.size() : 0);
  if (heeds_looks) probe.look(points, normals, looks);
  for (std::size_t i = 0; i < looks.size(); ++i)
    crossings[i].label = label_of(looks[i], solids_.surfaces()[looks[i].surface]);
  return crossings;
}

Patch CrossingTable::patch_of(const Place& block) const {
  Patch patch;
  std::vector<std::uint16_t> labels;
  std::array<std::uint16_t, std::size_t{3} * nodes_across * nodes_across * nodes_across> numbers;
  const auto number_of = [&](const Place& node, int axis) -> std::uint16_t& {
    return numbers[3 * ((node.z * nodes_across + node.y) * nodes_across + node.x) + axis];
  };
  for (int neighbour = 0; neighbour < 7; ++neighbour) {
    const auto found = blocks_.find(key_of_block(block + corner_of(neighbour)));
    if (found == blocks_.end()) continue;
    for (const auto& [along, height, normal, edge, label] : found->second) {
      const Place node = node_of(edge) + corner_of(neighbour) * block_cells;
      const int axis = edge % 3;
      if (const Place end = node + unit_along(axis); std::max({end.x, end.y, end.z}) > block_cells) continue;
      number_of(node, axis) = static_cast<std::uint16_t>(patch.vertices.size());
      const Place start = block * block_cells + node;
      patch.vertices.push_back({cast<double>(start) + cast<double>(unit_along(axis)) * double{along},
                                QuadricError::of_plane(cast<double>(normal), height), normal, 1,
                                cast<std::int16_t>(start), static_cast<std::int8_t>(axis)});
      labels.push_back(label);
    }
  }
  patch.faces.reserve(2 * patch.vertices.size());
  Neighbourhood(tree_, block).for_each_mixed_cell([&](const Place& cell, unsigned inside) {
    const auto vertex_on = [&](CubeEdge edge) { return number_of(cell + corner_of(edge / 3), edge % 3); };
    for (const auto [a, b, c] : triangles_of_cube(inside))
      patch.faces.push_back({vertex_on(a), vertex_on(b), vertex_on(c)});
  });
  pin_borders(labels, patch);
  return patch;
}

}  // namespace octaray::meshing
