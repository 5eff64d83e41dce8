#include "meshing/contour.h"

#include <fmt/format.h>

#include "meshing/crossing_table.h"
#include "meshing/restore_volume.h"
#include "meshing/simplify.h"
#include "parallel/parallel.h"

namespace octaray::meshing {
namespace {

constexpr double contour_share_of_work = 0.95;

Bounds<double> box_of(const Place& place, int level) {
  const int side = block_cells << level;
  return {cast<double>(place * side), cast<double>((place + splat(1)) * side)};
}

class Contourer {
 public:
  Contourer(const Solids& solids, const SignTree& tree, bool heeds_looks, Progress& progress)
      : lattice_(solids.lattice()),
        tree_(tree),
        crossings_(solids, tree, heeds_looks, progress),
        progress_(progress) {
    progress.begin_stage(contour_share_of_work, crossings_.block_count());
  }

  [[nodiscard]] Patch patch_of(const Place& place, int level) const {
    if (!crossings_.may_have_surface(place, level)) return {};
    Patch patch = level == 0 ? crossings_.patch_of(place) : joined_children(place, level);
    level == 0 ? progress_.step() : progress_.stop_if_cancelled();
    simplify(patch, box_of(place, level), lattice_.noise,
             [this](const Vector& point) { return abs(tree_.heights_of({&point, 1})[0]); });
    return patch;
  }

 private:
  [[nodiscard]] Patch joined_children(const Place& place, int level) const {
    std::array<Patch, 8> children;
    const auto place_of = [&](std::size_t child) { return place * 2 + corner_of(static_cast<int>(child)); };
    parallel_for(8, [&](std::size_t child) { children[child] = patch_of(place_of(child), level - 1); });

    Patch whole;
    whole.vertices.reserve(std::ranges::fold_left(
        children, 0UZ, [](std::size_t total, const Patch& own) { return total + own.vertices.size(); }));
    std::unordered_map<std::uint64_t, std::uint32_t> on_rims;
    std::vector<std::uint32_t> numbers;
    for (std::size_t child = 0; child < 8; ++child) {
      const Patch part = std::move(children[child]);
      const Bounds<double> box = box_of(place_of(child), level - 1);
      numbers.clear();
      for (const Vertex& vertex : part.vertices) {
        const auto next = static_cast<std::uint32_t>(whole.vertices.size());
        const std::uint64_t edge =
            dot(cast<std::uint64_t>(vertex.node), Vec3{4ULL, 4ULL << 16, 4ULL << 32}) + vertex.axis;
        numbers.push_back(vertex.is_on_side_of(box) ? on_rims.try_emplace(edge, next).first->second : next);
        if (numbers.back() == next) whole.vertices.push_back(vertex);
      }
      for (const auto [a, b, c] : part.faces) whole.faces.push_back({numbers[a], numbers[b], numbers[c]});
    }
    return whole;
  }

  const Lattice& lattice_;
  const SignTree& tree_;
  CrossingTable crossings_;
  Progress& progress_;
};

}  // namespace

Patch contour(const Solids& solids, const SignTree& tree, bool heeds_looks, Progress& progress) {
  Patch patch = Contourer(solids, tree, heeds_looks, progress).patch_of({}, solids.lattice().levels);
  if (patch.faces.empty())
    throw Error(fmt::format("nothing solid is as thick as a cell of {:.4g}", solids.lattice().cell));
  restore_volume(patch, tree);
  return patch;
}

}  // namespace octaray::meshing
