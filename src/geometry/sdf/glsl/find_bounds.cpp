#include "geometry/sdf/glsl/find_bounds.h"

#include <algorithm>
#include <limits>

#include "geometry/sdf/glsl/ranges.h"

namespace octaray::sdf {
namespace {

using Region = Bounds<float>;

/// Enough to go from all of space to a thousandth of a unit.
constexpr int most_halvings = 72;
constexpr std::size_t most_doubtful_boxes = 128;
/// Probes may miss the very tip of a spike, and ranges are too wide to prove anything close to a surface.
constexpr float margin_share = 0.1F;
constexpr float smallest_margin = 1e-3F;
/// A proof that fails is tried again this many times as far out.
constexpr float margin_growth = 8;
constexpr int margins_to_try = 3;
constexpr int most_searches = 8;

Vec3<float> with_component(const Vec3<float>& corner, int axis, float place) {
  return each(Vec3{0, 1, 2}, [&](int own) { return own == axis ? place : component(corner, own); });
}

std::vector<Region> halves_of(std::span<const Region> boxes) {
  std::vector<Region> halves;
  for (const Region& box : boxes) {
    const Vec3<float> size = box.size();
    const int axis = std::ranges::max({0, 1, 2}, {}, [&](int own) { return component(size, own); });
    const float middle = component(box.center(), axis);
    halves.push_back({box.low, with_component(box.high, axis, middle)});
    halves.push_back({with_component(box.low, axis, middle), box.high});
  }
  return halves;
}

/// The middles of the parts of a region in which the function cannot be shown to be positive.
std::vector<Vec3<float>> doubtful_places(Ranges& ranges, const Region& region) {
  std::vector<Region> doubtful{region};
  for (int turn = 0; turn < most_halvings && !doubtful.empty() && doubtful.size() <= most_doubtful_boxes;
       ++turn) {
    const std::vector<Region> halves = halves_of(doubtful);
    doubtful.clear();
    for (std::size_t first = 0; first < halves.size(); first += Ranges::most_boxes) {
      const auto some = std::span(halves).subspan(first, std::min(Ranges::most_boxes, halves.size() - first));
      const Ranges::Row& values = ranges.record(some);
      for (std::size_t i = 0; i < some.size(); ++i) {
        if (!(values.low[i] > 0)) doubtful.push_back(some[i]);
      }
    }
  }
  std::vector<Vec3<float>> places(doubtful.size());
  std::ranges::transform(doubtful, places.begin(), &Region::center);
  return places;
}

class BoundsFinder {
 public:
  BoundsFinder(Survey& survey, const std::optional<glsl::Formula>& formula) : survey_(survey) {
    if (formula) ranges_.emplace(*formula);
  }

  Bounds<double> find() {
    if (ranges_ && survey_.found().empty()) survey_.send_from(doubtful_places(*ranges_, all_of_space));
    for (int search = 0; search < most_searches && !survey_.found().empty(); ++search) {
      found_ = survey_.found();
      has_grown_ = false;
      const auto sides = [this](float sign) {
        return each(Vec3{0, 1, 2}, [&](int axis) { return double{sign * reach_along(axis, sign)}; });
      };
      const Bounds<double> bounds{sides(-1), sides(1)};
      if (!has_grown_) return bounds;
    }
    return survey_.found().empty() ? Bounds<double>() : Bounds<double>::endless();
  }

 private:
  static constexpr Region all_of_space{splat(-Survey::farthest), splat(Survey::farthest)};

  static float reach_of(const Region& box, int axis, float sign) {
    return sign * component(sign > 0 ? box.high : box.low, axis);
  }

  /// How far the bounds must go in one direction.
  float reach_along(int axis, float sign) {
    const float reach = reach_of(found_, axis, sign);
    if (reach > Survey::endless) return std::numeric_limits<float>::infinity();
    const bool ends = largest(found_.reach()) <= Survey::endless;
    const float margin = margin_share * (ends ? largest(found_.size()) : abs(reach) + 1) + smallest_margin;
    float wider = margin;
    for (int turn = 0; ranges_ && turn < margins_to_try; ++turn, wider *= margin_growth) {
      Region beyond = all_of_space;
      Vec3<float>& near_side = sign > 0 ? beyond.low : beyond.high;
      near_side = with_component(near_side, axis, sign * (reach + wider));
      const std::vector<Vec3<float>> places =
          beyond.empty() ? std::vector<Vec3<float>>() : doubtful_places(*ranges_, beyond);
      if (places.empty()) return reach + (ends ? margin : wider);
      survey_.send_from(places);
      if (reach_of(survey_.found(), axis, sign) > reach + margin / 2) {
        has_grown_ = true;
        break;
      }
    }
    // Most probes land on an endless floor, and may miss what stands on it.
    return ends ? reach + margin : std::numeric_limits<float>::infinity();
  }

  Survey& survey_;
  std::optional<Ranges> ranges_;
  Region found_;
  bool has_grown_ = false;
};

}  // namespace

Bounds<double> find_bounds(Survey& survey, const std::optional<glsl::Formula>& formula) {
  return BoundsFinder(survey, formula).find();
}

}  // namespace octaray::sdf
