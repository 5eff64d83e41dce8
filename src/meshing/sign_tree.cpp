#include "meshing/sign_tree.h"

#include <fmt/format.h>

#include "parallel/parallel.h"

namespace octaray::meshing {
namespace {

constexpr double signs_share_of_work = 0.15;
/// A block of a fractal or of GLSL is taken for solid if it is at every so many nodes.
constexpr int trial_stride = 4;
constexpr int trials_across = block_cells / trial_stride + 1;

void visit_leaves(const SignTree::Cube& cube, const Place& corner, int side, const auto& visit) {
  if (!cube.children) return visit(cube, corner, side);
  for (int child = 0; child < 8; ++child)
    visit_leaves((*cube.children)[child], corner + corner_of(child) * (side / 2), side / 2, visit);
}

}  // namespace

SignTree::SignTree(const Solids& solids, double reach, Progress& progress)
    : solids_(solids), lattice_(solids.lattice()), reach_(reach), progress_(progress), probes_([&solids] {
        return solids.new_probe();
      }) {
  open(root_, solids.field().field.whole.code, {}, lattice_.levels);
  std::vector<std::pair<Cube*, Place>> blocks;
  for_each_leaf([&](const Cube& cube, const Place& corner, int /*side*/) {
    if (cube.region == Region::mixed) blocks.emplace_back(const_cast<Cube*>(&cube), corner);
  });
  progress.begin_stage(signs_share_of_work, blocks.size());
  parallel_for(blocks.size(), [&](std::size_t i) {
    find_signs(*blocks[i].first, blocks[i].second);
    progress.step();
  });
}

void SignTree::open(Cube& cube, const Code& code, const Place& corner, int level) {
  progress_.stop_if_cancelled();
  const int side = block_cells << level;
  const double radius = std::numbers::sqrt3 * (side / 4.0 + reach_);
  auto surveys = probes_.local()->survey(code, lattice_.in_field(cast<double>(corner + splat(side / 2))),
                                         static_cast<float>(side * lattice_.cell),
                                         static_cast<float>(radius * lattice_.cell));
  cube = {Region::mixed, std::make_unique<std::array<Cube, 8>>()};
  const auto open_child = [&](std::size_t number) {
    Cube& child = (*cube.children)[number];
    child.region = surveys[number].region;
    if (child.region != Region::mixed) return;
    if (level > 1)
      return open(child, surveys[number].code, corner + corner_of(static_cast<int>(number)) * (side / 2),
                  level - 1);
    child.code = std::move(surveys[number].code);
    if (++blocks_ > limits::mesh_blocks)
      throw Error(
          fmt::format("with a cell of {:.4g}, more than the limit of {} blocks of {} cells across are near "
                      "the surface; make it larger",
                      lattice_.cell, limits::mesh_blocks, block_cells));
  };
  if (level > 2) return parallel_for(8, open_child);
  for (std::size_t number = 0; number < 8; ++number) open_child(number);
}

void SignTree::find_signs(Cube& block, const Place& corner) const {
  SolidProbe& probe = probe_for(block);
  if (probe.is_estimate()) {
    std::array<Vec3<float>, std::size_t{trials_across} * trials_across * trials_across> points;
    std::array<float, points.size()> values;
    for (int i = 0; Vec3<float>& point : points) {
      point = lattice_.in_field(cast<double>(
          corner + Place{i % trials_across, i / trials_across % trials_across, i / square(trials_across)} *
                       trial_stride));
      ++i;
    }
    probe.measure(points, values);
    block.region = Region::inside;
    if (std::ranges::all_of(values, [&](float value) { return value < solids_.field().level; })) return;
  }
  block.signs = std::make_unique<Signs>();
  probe.find_signs(lattice_.in_field(cast<double>(corner)), static_cast<float>(lattice_.cell), *block.signs);
  const auto all_rows_are = [&](std::uint16_t row) {
    return std::ranges::count(*block.signs, row) == std::ssize(*block.signs);
  };
  block.region = Region::mixed;
  if (all_rows_are(0)) block.region = Region::outside;
  if (all_rows_are(0xffff)) block.region = Region::inside;
  if (block.region != Region::mixed) block.signs.reset();
}

const SignTree::Cube& SignTree::cube_at(const Place& place, int level) const {
  static const Cube beyond;
  int shift = lattice_.levels - level;
  if (((place.x | place.y | place.z) >> shift) != 0) return beyond;
  const Cube* cube = &root_;
  while (cube->children && shift-- > 0)
    cube = &(*cube->children)[dot(each(place, [shift](int x) { return x >> shift & 1; }), Place{1, 2, 4})];
  return *cube;
}

const SignTree::Cube& SignTree::block_around(const Vector& point) const {
  return cube_at(each(point, [](double x) { return static_cast<int>(std::floor(x / block_cells)); }));
}

std::uint16_t SignTree::row_of(const Cube& block, int y, int z) {
  if (block.signs) return (*block.signs)[z * block_cells + y];
  return block.region == Region::inside ? 0xffff : 0;
}

void SignTree::for_each_leaf(const std::function<void(const Cube&, const Place&, int)>& visit) const {
  visit_leaves(root_, {}, block_cells << lattice_.levels, visit);
}

void SignTree::for_each_block_of(std::span<const Vector> points,
                                 const std::function<void(SolidProbe&, std::span<const Vec3<float>>,
                                                          std::span<const std::size_t>)>& visit) const {
  std::map<const Cube*, std::vector<std::size_t>> by_block;
  for (std::size_t i = 0; i < points.size(); ++i) by_block[&block_around(points[i])].push_back(i);
  std::vector<Vec3<float>> own;
  for (const auto& [block, numbers] : by_block) {
    own.clear();
    for (const std::size_t number : numbers) own.push_back(lattice_.in_field(points[number]));
    if (!block->code.empty()) visit(probe_for(*block), own, numbers);
  }
}

std::vector<float> SignTree::heights_of(std::span<const Vector> points) const {
  // On a crease, the gradient may be 0.
  constexpr float least_slope = 0.1F;
  std::vector<float> heights(points.size(), infinity);
  for_each_block_of(points, [&](SolidProbe& probe, std::span<const Vec3<float>> own,
                                std::span<const std::size_t> numbers) {
    std::vector<FieldSample> samples(own.size());
    probe.differentiate(own, samples);
    for (std::size_t i = 0; const auto& [value, gradient, surface] : samples)
      heights[numbers[i++]] = value / max(length(gradient), least_slope) / static_cast<float>(lattice_.cell);
  });
  return heights;
}

SolidProbe& SignTree::probe_for(const Cube& block) const {
  SolidProbe& probe = *probes_.local();
  probe.use(block.code);
  return probe;
}

}  // namespace octaray::meshing
