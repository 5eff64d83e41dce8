#include "import/drawing/tracing.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <ranges>
#include <span>

#include "math/bounds.h"
#include "octaray/error.h"

namespace octaray {
namespace {

constexpr double half_covered = 127.5;
/// All of these are in pixels.
constexpr double most_deviation = 0.25;
constexpr double longest_chamfer = 2.5;
constexpr double farthest_corner = 3;
constexpr double least_area = 2;

/// In the plane Z = 0.
using Loop = std::vector<Vector>;

/// Marching squares. A crossing lies between a pixel and the next to its right, or the next below.
class LoopFinder {
 public:
  explicit LoopFinder(const Coverage& coverage) : coverage_(coverage) {
    for (int y = 0; y + 1 < coverage.size.y; ++y) {
      for (int x = 0; x + 1 < coverage.size.x; ++x) {
        link_square(x, y);
        if (is_plain_run(x, y)) x += run - 2;
      }
    }
  }

  std::vector<Loop> take_loops() {
    std::vector<Loop> loops;
    while (!next_.empty()) {
      Loop& loop = loops.emplace_back();
      for (auto link = next_.extract(next_.begin()); link; link = next_.extract(link.mapped()))
        loop.push_back(place_of(link.key()));
    }
    return loops;
  }

 private:
  static constexpr int run = 32;

  struct Crossing {
    int y, x;
    bool goes_down;
    auto operator<=>(const Crossing&) const = default;
  };

  [[nodiscard]] const std::uint8_t& at(int x, int y) const {
    return coverage_.values[y * coverage_.row_stride + x];
  }

  /// Whether so many pixels of two rows are all the same.
  [[nodiscard]] bool is_plain_run(int x, int y) const {
    return x + run <= coverage_.size.x && std::memcmp(&at(x, y), &at(x + 1, y), run - 1) == 0 &&
           std::memcmp(&at(x, y), &at(x, y + 1), run) == 0;
  }

  /// Goes round the square, and links each crossing out of the paint with the one before it.
  void link_square(int x, int y) {
    const std::array painted{at(x, y) > half_covered, at(x, y + 1) > half_covered,
                             at(x + 1, y + 1) > half_covered, at(x + 1, y) > half_covered};
    const std::array<Crossing, 4> sides{{{y, x, true}, {y + 1, x, false}, {y, x + 1, true}, {y, x, false}}};
    for (std::size_t side = 0; side < 4; ++side) {
      if (!painted[side] || painted[(side + 1) % 4]) continue;
      std::size_t entry = side;
      while (painted[entry]) entry = (entry + 3) % 4;
      next_[sides[side]] = sides[entry];
    }
  }

  [[nodiscard]] Vector place_of(const Crossing& crossing) const {
    const auto [y, x, goes_down] = crossing;
    const double share = (half_covered - at(x, y)) / ((goes_down ? at(x, y + 1) : at(x + 1, y)) - at(x, y));
    return {x + 0.5 + (goes_down ? 0 : share), -(y + 0.5 + (goes_down ? share : 0)), 0};
  }

  const Coverage& coverage_;
  std::map<Crossing, Crossing> next_;
};

/// Douglas and Peucker's method. It adds the points that are kept, but for the last.
void add_simplified(std::span<const Vector> points, Loop& kept) {
  std::vector<std::span<const Vector>> waiting{points};
  while (!waiting.empty()) {
    const std::span<const Vector> some = waiting.back();
    waiting.pop_back();
    const Vector chord = some.back() - some.front();
    const auto deviation = [&](const Vector& point) {
      const Vector offset = point - some.front();
      return length_squared(offset -
                            chord * clamp(dot(offset, chord) / (length_squared(chord) + tiny), 0.0, 1.0));
    };
    const auto farthest = std::ranges::max_element(some, {}, deviation);
    if (deviation(*farthest) <= square(most_deviation)) {
      kept.push_back(some.front());
      continue;
    }
    waiting.emplace_back(farthest, some.end());
    waiting.emplace_back(some.begin(), farthest + 1);
  }
}

/// Pixels cut off a corner. The long sides around the cut are led on until they meet.
Loop with_sharp_corners(const Loop& loop) {
  Loop sharp = loop;
  const std::size_t count = loop.size();
  for (std::size_t i = 0; i < count; ++i) {
    const Vector before = loop[i] - loop[(i + count - 1) % count];
    const Vector cut = loop[(i + 1) % count] - loop[i];
    const Vector after = loop[(i + 2) % count] - loop[(i + 1) % count];
    if (length(cut) > longest_chamfer || min(length(before), length(after)) <= 2 * farthest_corner) continue;
    const Vector onwards = before * (cross(cut, after).z / cross(before, after).z);
    if (length(onwards) < farthest_corner) sharp[i] = sharp[(i + 1) % count] = loop[i] + onwards;
  }
  sharp.erase(std::ranges::unique(sharp).begin(), sharp.end());
  if (sharp.size() > 1 && sharp.back() == sharp.front()) sharp.pop_back();
  return sharp;
}

struct TracedLoop {
  explicit TracedLoop(Loop points) {
    // A point that is farthest from another is a corner, if there are any.
    std::ranges::rotate(points, std::ranges::max_element(points, {}, [first = points[0]](const Vector& p) {
                          return length_squared(p - first);
                        }));
    points.push_back(points.front());
    add_simplified(points, corners);
    corners = with_sharp_corners(corners);
    for (const Vector* last = &corners.back(); const Vector& corner : corners) {
      area += cross(*std::exchange(last, &corner), corner).z / 2;
      bounds.include(corner);
    }
  }

  [[nodiscard]] bool holds(const Vector& point) const {
    if (!bounds.contains(point)) return false;
    bool is_inside = false;
    for (const Vector* last = &corners.back(); const Vector& corner : corners) {
      const Vector start = *std::exchange(last, &corner);
      const bool is_level = (start.y > point.y) != (corner.y > point.y);
      if (is_level && (cross(corner - start, point - start).z > 0) == (corner.y > start.y))
        is_inside = !is_inside;
    }
    return is_inside;
  }

  [[nodiscard]] Drawing::Contour contour() const {
    Drawing::Contour flat;
    for (const Vector& corner : corners) flat.push_back({corner.x, corner.y});
    return flat;
  }

  Loop corners;
  double area = 0;  ///< Negative for a hole.
  Bounds<double> bounds;
};

}  // namespace

std::vector<Drawing::Figure> trace_figures(const Coverage& coverage) {
  std::vector<TracedLoop> outers;
  std::vector<TracedLoop> holes;
  for (Loop& points : LoopFinder(coverage).take_loops()) {
    TracedLoop loop(std::move(points));
    if (abs(loop.area) >= least_area) (loop.area > 0 ? outers : holes).push_back(std::move(loop));
  }
  if (outers.size() + holes.size() > limits::drawing_contours)
    throw Error(fmt::format("it has more than {} outlines", limits::drawing_contours));
  std::ranges::stable_sort(outers, {}, &TracedLoop::area);
  std::vector<Drawing::Figure> figures;
  figures.reserve(outers.size());
  for (const TracedLoop& outer : outers) figures.push_back({outer.contour()});
  for (const TracedLoop& hole : holes) {
    const auto around =
        std::ranges::find_if(outers, [&](const TracedLoop& outer) { return outer.holds(hole.corners[0]); });
    if (around != outers.end())
      figures[static_cast<std::size_t>(around - outers.begin())].push_back(hole.contour());
  }
  return figures;
}

void transform_figures(std::vector<Drawing::Figure>& figures, double scale, const Vec2<double>& offset) {
  for (Vec2<double>& point : figures | std::views::join | std::views::join)
    point = {point.x * scale + offset.x, point.y * scale + offset.y};
}

}  // namespace octaray
