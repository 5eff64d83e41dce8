#include "geometry/sdf/freeform/brick_tree.h"

#include <algorithm>
#include <unordered_map>

#include "math/morton.h"
#include "parallel/parallel.h"

namespace octaray::sdf {
namespace {

/// Away from the surface, the spline may also be off by this share of the distance.
constexpr float far_tolerance = 0.03F;
/// A spline through true distances is off by less than this many of its cells.
constexpr float most_error_in_cells = 1;
constexpr int finest_top_level = 6;

using Place = Vec3<int>;

constexpr Place place_in_cube(int number, int side) {
  return {number % side, number / side % side, number / side / side};
}

std::uint64_t key_of(const Place& place) {
  return dot(cast<std::uint64_t>(place + splat(1)), Vec3{1ULL, 1ULL << 20, 1ULL << 40});
}

}  // namespace

/// Makes one level after another.
class BrickTree::Builder {
 public:
  Builder(BrickTree& tree, const Settings& settings, const Measure& measure)
      : tree_(tree), settings_(settings), measure_(measure) {
    start_level({{0, 0, 0}});
    std::vector<Vec3<float>> points(brick_values);
    for (int i = 0; auto& point : points) point = position_of(place_in_cube(i++, brick_side) - splat(1));
    measure(points, infinity, tree.values_);
    std::vector<Place> wanted(8);
    for (int child = 0; child < 8; ++child) wanted[child] = place_in_cube(child, 2);
    while (!wanted.empty() && tree.depth_ < settings.levels) wanted = add_level(wanted);
    index_top_levels();
  }

 private:
  static constexpr int own_cells = brick_cells * brick_cells * brick_cells;
  using Cells = std::array<float, own_cells>;

  /// A cell of a brick is from 0 to 7 on each axis, and its neighbours' are at -1 and 8.
  static std::size_t index_of(const Place& cell) {
    return dot(cast<std::uint32_t>(cell + splat(1)), strides);
  }
  [[nodiscard]] float* values_of(std::size_t brick) const { return &tree_.values_[brick * brick_values]; }
  [[nodiscard]] Vec3<float> position_of(const Place& cell) const {
    return tree_.corner_ + (cast<float>(cell) + splat(0.5F)) * tree_.finest_cell();
  }

  void start_level(std::vector<Place> places) {
    places_ = std::move(places);
    first_ = tree_.values_.size() / brick_values;
    numbers_.clear();
    for (std::size_t i = 0; i < places_.size(); ++i) numbers_[key_of(places_[i])] = i;
    tree_.values_.resize((first_ + places_.size()) * brick_values);
    tree_.children_.resize((first_ + places_.size()) * 8);
  }

  /// Gives the places of the next level's bricks.
  std::vector<Place> add_level(const std::vector<Place>& places) {
    std::vector<std::size_t> parents;
    parents.reserve(places.size());
    for (const Place& place : places)
      parents.push_back(first_ + numbers_.at(key_of(each(place, [](int x) { return x / 2; }))));
    ++tree_.depth_;
    start_level(places);
    std::vector<Cells> exact(places.size());
    parallel_for(places.size(), [&](std::size_t i) {
      const Place half = each(places[i], [](int x) { return x % 2; });
      tree_.children_[parents[i] * 8 + dot(half, Place{1, 2, 4})] =
          static_cast<std::uint32_t>((first_ + i) << level_bits | tree_.depth_);
      subdivide(values_of(parents[i]), half, values_of(first_ + i));
      exact[i] = measure_brick(i);
    });
    std::vector<std::array<float, 64>> excesses(places.size());
    parallel_for(places.size(), [&](std::size_t i) {
      take_exact_values(i, exact);
      excesses[i] = excess_errors(values_of(first_ + i), exact[i]);
    });
    return worst_places(excesses);
  }

  /// Chaikin's rule gives the same spline on cells of half the size.
  static void subdivide(const float* parent, const Place& half, float* child) {
    for (int i = 0; i < int{brick_values}; ++i) {
      const Place fine = half * brick_cells + place_in_cube(i, brick_side) - splat(1);
      const Place nearer = each(fine, [](int x) { return x >> 1; });
      const Place towards = each(fine, [](int x) { return (x & 1) * 2 - 1; }) * cast<int>(strides);
      const auto along_x = [&](const float* at) { return mix(at[0], at[towards.x], 0.25F); };
      const auto along_y = [&](const float* at) { return mix(along_x(at), along_x(at + towards.y), 0.25F); };
      child[i] =
          mix(along_y(parent + index_of(nearer)), along_y(parent + index_of(nearer) + towards.z), 0.25F);
    }
  }

  [[nodiscard]] Cells measure_brick(std::size_t brick) const {
    std::array<Vec3<float>, own_cells> points;
    Cells distances;
    for (int i = 0; i < own_cells; ++i) {
      points[i] = position_of(places_[brick] * brick_cells + morton_place(i));
      distances[i] = values_of(first_ + brick)[index_of(morton_place(i))];
    }
    measure_(points, 2 * most_error_in_cells * tree_.finest_cell(), distances);
    Cells in_rows;
    for (int i = 0; i < own_cells; ++i) in_rows[dot(morton_place(i), Place{1, 8, 64})] = distances[i];
    return in_rows;
  }

  void take_exact_values(std::size_t brick, const std::vector<Cells>& exact) const {
    std::array<const Cells*, 27> around{};
    for (int i = 0; i < 27; ++i) {
      const auto found = numbers_.find(key_of(places_[brick] + place_in_cube(i, 3) - splat(1)));
      around[i] = found == numbers_.end() ? nullptr : &exact[found->second];
    }
    // By the faces of the brick that a value is next to: whether all the bricks that hold it are there.
    std::array<bool, 27> are_there{};
    for (int i = 0; i < 27; ++i) {
      are_there[i] = true;
      for (int corner = 0; corner < 8; ++corner)
        are_there[i] &=
            around[13 + dot((place_in_cube(i, 3) - splat(1)) * place_in_cube(corner, 2), Place{1, 3, 9})] !=
            nullptr;
    }
    const auto third = [](const Place& cell, int low, int high) {
      return dot(each(cell, [=](int x) { return static_cast<int>(x >= low) + static_cast<int>(x > high); }),
                 Place{1, 3, 9});
    };
    for (int i = 0; i < int{brick_values}; ++i) {
      const Place cell = place_in_cube(i, brick_side) - splat(1);
      if (!are_there[third(cell, 1, brick_cells - 2)]) continue;
      values_of(first_ + brick)[i] = (*around[third(cell, 0, brick_cells - 1)])[dot(
          each(cell, [](int x) { return x & 7; }), Place{1, 8, 64})];
    }
  }

  /// For the 4x4x4 places of the next level in and around a brick: the greatest error there, over what is
  /// allowed.
  [[nodiscard]] std::array<float, 64> excess_errors(const float* values, const Cells& exact) const {
    std::array<float, 64> excesses{};
    for (int i = 0; i < own_cells; ++i) {
      const Place cell = place_in_cube(i, brick_cells);
      const auto along_x = [](const float* at) { return 0.75F * at[0] + 0.125F * (at[-1] + at[1]); };
      const auto along_y = [&](const float* at) {
        return 0.75F * along_x(at) + 0.125F * (along_x(at - strides.y) + along_x(at + strides.y));
      };
      const float* const at = values + index_of(cell);
      const float spline = 0.75F * along_y(at) + 0.125F * (along_y(at - strides.z) + along_y(at + strides.z));
      const float excess = abs(spline - exact[i]) / (settings_.tolerance + far_tolerance * abs(exact[i]));
      for (int corner = 0; excess > 1 && corner < 8; ++corner) {
        const Place next_to =
            each(cell + place_in_cube(corner, 2) * 2 + splat(3), [](int x) { return x / 4; });
        float& worst = excesses[dot(next_to, Place{1, 4, 16})];
        worst = max(worst, excess);
      }
    }
    return excesses;
  }

  /// For a brick of the next level.
  [[nodiscard]] bool is_in_margin(const Place& place) const {
    const auto across = static_cast<float>(2 << tree_.depth_);
    return largest(abs(cast<float>(place) + splat(0.5F - across / 2))) > (0.5F - margin) * across + 1;
  }

  [[nodiscard]] std::vector<Place> worst_places(const std::vector<std::array<float, 64>>& excesses) const {
    std::vector<std::pair<float, Place>> wanted;
    std::unordered_map<std::uint64_t, std::size_t> listed;
    for (std::size_t brick = 0; brick < places_.size(); ++brick) {
      for (int i = 0; i < 64; ++i) {
        const Place place = places_[brick] * 2 + place_in_cube(i, 4) - splat(1);
        if (excesses[brick][i] == 0 || is_in_margin(place) ||
            !numbers_.contains(key_of(each(place, [](int x) { return x >> 1; }))))
          continue;
        const auto [entry, is_new] = listed.try_emplace(key_of(place), wanted.size());
        if (is_new) wanted.emplace_back(0.0F, place);
        wanted[entry->second].first = max(wanted[entry->second].first, excesses[brick][i]);
      }
    }
    // A level is given to a few places, such as sharp edges, or to all. Else the surface would look patchy.
    const std::size_t room = settings_.most_bricks - std::min(settings_.most_bricks, first_ + places_.size());
    if (wanted.size() > room) {
      std::ranges::stable_sort(wanted, std::greater(), &std::pair<float, Place>::first);
      const float level = 2 * wanted[room].first;
      std::erase_if(wanted, [level](const auto& one) { return one.first < level; });
    }
    std::vector<Place> places;
    places.reserve(wanted.size());
    for (const auto& [excess, place] : wanted) places.push_back(place);
    return places;
  }

  void index_top_levels() {
    const int top = tree_.top_level_ = std::min(tree_.depth_, finest_top_level);
    tree_.top_links_.resize(std::size_t{1} << 3 * top);
    for (int i = 0; std::uint32_t& link : tree_.top_links_) {
      const Place place = place_in_cube(i++, 1 << top);
      for (int shift = top - 1; shift >= 0; --shift) {
        const std::uint32_t child =
            tree_.children_[(link >> level_bits) * 8 +
                            dot(each(place, [=](int x) { return x >> shift & 1; }), Place{1, 2, 4})];
        if (child == 0) break;
        link = child;
      }
    }
  }

  BrickTree& tree_;
  const Settings& settings_;
  const Measure& measure_;
  /// These are of the latest level.
  std::size_t first_ = 0;
  std::vector<Place> places_;
  std::unordered_map<std::uint64_t, std::size_t> numbers_;
};

BrickTree::BrickTree(const Settings& settings, const Measure& measure)
    : corner_(settings.corner), side_(std::ldexp(settings.finest_cell * brick_cells, settings.levels)) {
  const Builder built(*this, settings, measure);
}

bool BrickTree::has_inside() const {
  return std::ranges::any_of(values_, [](float value) { return value < 0; });
}

}  // namespace octaray::sdf
