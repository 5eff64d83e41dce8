#include "geometry/sdf/kernels/cell_tree.h"

#include "geometry/sdf/kernels/field_view.h"

#include <algorithm>
#include <array>
#include <set>

#include "geometry/sdf/kernels/pruner.h"

namespace octaray::sdf {
namespace {

constexpr std::uint32_t level_bits = 31;
constexpr std::uint32_t has_children = 32;
constexpr std::uint32_t is_empty = 64;
constexpr int number_shift = 7;
constexpr std::uint32_t root = 1;
constexpr int finest_grid_level = 6;

/// A cone may use the program of a cell that is not a leaf if it costs no more than this.
constexpr int costliest_for_cones = 120;
/// With fewer, the rays of one cell fill packets well enough.
constexpr std::size_t fewest_programs_for_chains = 40;

/// With room around the core, a ray that reaches it is surely inside the cube.
constexpr float cube_over_core = 1.06F;
/// A cone takes a cell only if that gets it on by this share of the cell's side.
constexpr float least_progress = 0.02F;

std::uint32_t leaf_link(std::size_t cell, int level, const Program& program) {
  return static_cast<std::uint32_t>(cell) << number_shift | static_cast<std::uint32_t>(level) |
         (program.code.empty() ? is_empty : 0);
}

/// Which child holds a place, given in cells of the deepest level.
template <class W>
W child_number(const Vec3<W>& place, int level) {
  const int shift = deepest_level - 1 - level;
  return (place.x >> shift & 1U) | (place.y >> shift & 1U) << 1 | (place.z >> shift & 1U) << 2;
}

template <class F>
F ball_exit(const Vec3<F>& to_center, const Vec3<F>& direction, F radius) {
  const F along = dot(to_center, direction);
  return along + sqrt(max(square(along) + square(radius) - length_squared(to_center), 0.0F));
}

}  // namespace

std::size_t CellTree::instruction_budget(std::size_t field_instructions) {
  // Typical fields stop splitting well below this. It holds back those whose shapes never come apart.
  return std::min<std::size_t>(200'000 + 400 * field_instructions, 60'000'000);
}

CellTree::CellTree(UnitedField field, const TreeSettings& settings)
    : field_(std::move(field)),
      programs_(1),
      links_(1),
      deforms_(settings.deforms),
      proxy_sides_(settings.proxy_sides),
      last_proxy_(proxy_sides_ != ProxySides::none ? std::make_unique<LastProxy>() : nullptr) {
  const Bounds<double>& ending = field_.bounds.finite() ? field_.bounds : field_.core;
  const double margin = room_for_tolerance(
      field_.whole.error + settings.tolerance.at(ending.empty() ? 0 : length(ending.reach())));
  bounds_ = cast<float>(field_.bounds.grown(field_.slack * margin));
  core_ = bounds_.finite() ? bounds_
                           : cast<float>(field_.core.grown(field_.core_slack * margin)).overlap(bounds_);
  if (!settings.prune || core_.empty()) {
    core_ = {};
    programs_[outside] = field_.whole;
  } else if (!bounds_.finite()) {
    programs_[outside] = Pruner(field_.depth).beyond_core(field_, static_cast<float>(margin));
  }
  links_[outside] = leaf_link(outside, 0, programs_[outside]);
  if (core_.empty()) return;

  size_ = cube_over_core * largest(core_.size());
  corner_ = core_.center() - splat(size_ / 2);
  CellDraft top = draft_cells(field_, settings.tolerance, core_.center(), size_,
                              instruction_budget(field_.whole.code.size()));
  // Leaves with the same program go by one number, so that their rays share packets.
  const auto code_order = [this](std::size_t a, std::size_t b) {
    const auto key = [](const Program& own) { return std::tie(own.code, own.is_solid, own.surface); };
    return key(programs_[a]) < key(programs_[b]);
  };
  std::set<std::size_t, decltype(code_order)> distinct_leaves(code_order);
  std::vector<std::pair<CellDraft*, int>> cells{{nullptr, 0}, {&top, 0}};
  for (std::size_t number = root; number < cells.size(); ++number) {
    const auto [cell, level] = cells[number];
    const std::uint32_t first_child = static_cast<std::uint32_t>(cells.size()) << number_shift;
    programs_.push_back(std::move(cell->program));
    const bool shares = cell->children.empty() && settings.has_scattered_rays;
    const std::size_t twin = shares ? *distinct_leaves.insert(number).first : number;
    links_.push_back(cell->children.empty() ? leaf_link(twin, level, programs_.back())
                                            : first_child | has_children);
    for (CellDraft& child : cell->children) cells.emplace_back(&child, level + 1);
  }
  while (grid_level_ < std::min(finest_grid_level, cells.back().second) &&
         std::size_t{1} << 3 * grid_level_ < 8 * cells.size()) {
    ++grid_level_;
  }
  grid_.resize(std::size_t{1} << 3 * grid_level_);
  index_top_levels(links_[root], 0, {});

  if (distinct_leaves.size() < fewest_programs_for_chains) return;
  std::vector<bool> is_leaf(cells.size());
  for (const std::size_t leaf : distinct_leaves) {
    is_leaf[leaf] = !programs_[leaf].code.empty() && programs_[leaf].error < settings.tolerance.base;
  }
  chains_ = Chains(field_.nodes, programs_, is_leaf);
}

void CellTree::index_top_levels(std::uint32_t link, int level, const Vec3<std::uint32_t>& place) {
  if (level < grid_level_ && (link & has_children) != 0) {
    for (std::uint32_t child = 0; child < 8; ++child) {
      index_top_levels(links_[(link >> number_shift) + child], level + 1,
                       place * 2U + Vec3{child & 1U, child >> 1 & 1U, child >> 2});
    }
    return;
  }
  const std::uint32_t side = 1U << (grid_level_ - level);
  const Vec3<std::uint32_t> first = place * side;
  for (std::uint32_t z = first.z; z < first.z + side; ++z) {
    for (std::uint32_t y = first.y; y < first.y + side; ++y) {
      std::fill_n(&grid_[((z << grid_level_ | y) << grid_level_) | first.x], side, link);
    }
  }
}

std::shared_ptr<const Proxy> CellTree::proxy(const PatchSettings& settings) const {
  if (!last_proxy_ || settings.depth == 0) return nullptr;
  std::unique_lock lock(last_proxy_->mutex);
  if (!last_proxy_->kept || last_proxy_->kept->settings != settings) {
    last_proxy_->kept = std::make_shared<LazyProxy>();
    last_proxy_->kept->settings = settings;
  }
  const std::shared_ptr<const LazyProxy> kept = last_proxy_->kept;
  lock.unlock();
  const Proxy& proxy = kept->proxy.get(
      [&] { return Proxy(field_, programs_[outside], settings, proxy_sides_, core_.center(), size_); });
  return {kept, proxy.is_useful ? &proxy : nullptr};
}

std::size_t CellTree::instructions() const {
  std::size_t total = 0;
  for (std::size_t cell = root + 1; cell < programs_.size(); ++cell) total += programs_[cell].code.size();
  return total;
}

CellTree::RayStretch CellTree::follow(const Float3& origin, const Float3& direction, Float t) const {
  RayStretch stretch{outside, Mask(programs_[outside].code.empty()), unlimited};
  if (core_.empty()) return stretch;
  const Float3 p = origin + direction * t;
  const Float3 unit = (p - corner_) * (1 / size_);
  const Mask inside = (smallest(unit) >= 0.0F) & (largest(unit) < 1.0F) & is_finite(sum(unit));
  if (any(~inside)) {
    const auto [enter, leave] = cross_box(origin, direction, core_);
    stretch.end = select((enter > t) & (enter <= leave), enter, unlimited);
  }

  const Vec3<Word> place =
      each(unit, [&](Float x) { return to_word(select(inside, x, 0.0F) * float{1 << deepest_level}); });
  const Vec3<Word> in_grid = each(place, [&](Word x) { return x >> (deepest_level - grid_level_); });
  Word link = gather(grid_.data(), (in_grid.z << grid_level_ | in_grid.y) << grid_level_ | in_grid.x);
  for (int level = grid_level_; any(has_bits(link, has_children)); ++level) {
    const Mask descends = has_bits(link, has_children);
    link = select(descends,
                  gather(links_.data(),
                         select(descends, (link >> number_shift) + child_number(place, level), Word(0U))),
                  link);
  }

  // Adding to a float's exponent scales it by a power of two.
  const Word exponent = (link & level_bits) << 23;
  const Float cells_across = as_float(as_word(1.0F) + exponent);
  const Float side = as_float(as_word(size_) - exponent);
  const Float3 to_center = each(unit * cells_across, [](Float x) { return floor(x) + 0.5F - x; }) * side;
  const Float end = max(t + ball_exit(to_center, direction, side * ball_over_side), t * (1 + rounding_error));
  return {select(inside, link >> number_shift, stretch.cell),
          (inside & has_bits(link, is_empty)) | (~inside & stretch.empty), select(inside, end, stretch.end)};
}

CellTree::ConeStretch CellTree::follow(const Cone& cone, float t, float scene_scale) const {
  // Far from the core, a stretch in proportion to the distance keeps the slabs of a survey useful.
  const float long_way = t + max(3 * t, 2 * scene_scale);
  if (core_.empty()) return {&programs_[outside], long_way};
  // The same holds all along a zoom, whose subject is far smaller than any cell.
  if (field_.whole.in_doubles && field_.whole.cost <= costliest_for_cones) return {&field_.whole, long_way};
  const auto if_cheap = [](const Program& program, float end) {
    return ConeStretch{program.cost <= costliest_for_cones ? &program : nullptr, end};
  };
  const Vec3<float> unit = (cone.at(t) - corner_) * (1 / size_);
  if (!(smallest(unit) >= 0 && largest(unit) < 1)) {
    const float widest = cone.radius_at(length(core_.center() - cone.origin) + size_);
    const auto [enter, leave] = cross_box(cone.origin, cone.axis, core_.grown(widest));
    if (enter > leave || leave < t) return {&programs_[outside], long_way};
    return enter > t ? ConeStretch{&programs_[outside], min(enter, long_way)}
                     : if_cheap(programs_[root], leave * (1 + rounding_error));
  }

  const Vec3<std::uint32_t> place = cast<std::uint32_t>(unit * float{1 << deepest_level});
  std::array<std::uint32_t, deepest_level + 1> path;
  path[0] = root;
  int leaf_level = 0;
  for (; (links_[path[leaf_level]] & has_children) != 0; ++leaf_level) {
    path[leaf_level + 1] = (links_[path[leaf_level]] >> number_shift) + child_number(place, leaf_level);
  }
  for (int level = leaf_level; level > 0; --level) {
    const auto cells_across = static_cast<float>(1 << level);
    const float side = size_ / cells_across;
    const Vec3<float> to_center =
        each(unit * cells_across, [](float x) { return std::floor(x) + 0.5F - x; }) * side;
    const float room = side * ball_over_side - cone.radius_at(t + 2 * side);
    if (room < length(to_center) + least_progress * side) continue;
    const float end = max(t + ball_exit(to_center, cone.axis, room), t * (1 + rounding_error));
    return level == leaf_level ? ConeStretch{&programs_[path[level]], end}
                               : if_cheap(programs_[path[level]], end);
  }
  const Bounds<float> cube{corner_, corner_ + splat(size_)};
  const float end = max(cross_box(cone.origin, cone.axis, cube.grown(least_progress / 2 * size_)).leave,
                        t * (1 + rounding_error));
  return leaf_level == 0 ? ConeStretch{&programs_[root], end} : if_cheap(programs_[root], end);
}

}  // namespace octaray::sdf
