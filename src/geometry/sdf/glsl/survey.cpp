#include "geometry/sdf/glsl/survey.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "parallel/parallel.h"

namespace octaray::sdf {
namespace {

constexpr std::size_t probe_count = 1024;

/// Shares of a probe's distance from the origin: it lands within the first, and one that ends within the
/// second has still found the surface. Nearer the origin than `smallest_size`, they shrink no more.
constexpr float landing_share = 1e-4F;
constexpr float near_share = 0.01F;
constexpr float smallest_size = 0.01F;
constexpr float surely_near = 1e-3F;
/// The slope is taken over these shares of that distance at first, and then of the last step. That hides
/// the roughness of a fractal.
constexpr float first_span_share = 0.02F;
constexpr float span_share = 0.05F;
/// Steps are short of what the function promises, since it may overstate.
constexpr float straight_caution = 0.3F;
constexpr float downhill_caution = 0.7F;
constexpr std::size_t most_straight_steps = 100;
/// In a narrow valley, as beside a flat ellipsoid, the way down is long. It is followed as long as each
/// `probe_patience` steps bring the value below `least_descent` of what it was.
constexpr std::size_t most_downhill_steps = 1000;
constexpr std::size_t probe_patience = 40;
constexpr float least_descent = 0.97F;

float value_at(const glsl::Routine& function, const Vec3<float>& p) {
  const std::array<float, std::size_t{3} * fewest_lanes> points{p.x, p.x, p.x, p.x, p.y, p.y,
                                                                p.y, p.y, p.z, p.z, p.z, p.z};
  std::array<float, fewest_lanes> values{};
  function.run(points.data(), values.data(), 1);
  return values[0];
}

/// Where the function stops being positive between two points.
Vec3<float> crossing_between(const glsl::Routine& function, Vec3<float> outside, Vec3<float> inside) {
  constexpr int rounds = 6;
  for (int round = 0; round < rounds; ++round) {
    const Vec3<float> stride = (inside - outside) / (fewest_lanes + 1.0F);
    std::array<std::array<float, fewest_lanes>, 3> points{};
    for (std::size_t i = 0; i < fewest_lanes; ++i) {
      const Vec3<float> p = outside + stride * static_cast<float>(i + 1);
      std::tie(points[0][i], points[1][i], points[2][i]) = std::tie(p.x, p.y, p.z);
    }
    std::array<float, fewest_lanes> values{};
    function.run(points[0].data(), values.data(), 1);
    outside = outside + stride * static_cast<float>(
                                     std::ranges::find_if(values, [](float value) { return value <= 0; }) -
                                     values.begin());
    inside = outside + stride;
  }
  return inside;
}

}  // namespace

Vec3<float> in_cube(std::mt19937& random) {
  const auto next = [&] { return static_cast<float>(random()) * 0x1p-31F - 1; };
  return {next(), next(), next()};
}

float SurfaceProbe::precision() const { return landing_share * (length(place) + smallest_size); }

bool SurfaceProbe::is_near_surface() const {
  return end == End::lost && last.value < near_share * length(place) * min(last.slope, 1.0F);
}

bool SurfaceProbe::ends_here(const glsl::Routine& function, const Point& rise) {
  const float value = last.value;
  const float slope = last.slope;
  if (value <= 0) {
    end = value == 0 && slope == 0 ? End::on_zero : End::landed;
    if (!path.empty()) place = crossing_between(function, path.back().place, place);
    return true;
  }
  if (!(slope > 0 && slope < vast)) {
    if (heading && value < vast) return false;
    if (slope == 0) end = End::on_plateau;
    if (std::isnan(value)) end = End::on_nan;
    return true;
  }
  if (value > precision() * min(slope, 1.0F)) return false;
  // Far out, a level that the function keeps to may be below the precision.
  const Point root = place - rise * (value / square(slope));
  if (value > surely_near && !(value_at(function, root) < surely_near)) return false;
  end = End::landed;
  place = root;
  return true;
}

bool SurfaceProbe::step(const glsl::Routine& function) {
  const float span =
      path.empty() ? first_span_share * length(place) : span_share * length(place - path.back().place);
  const float h = max(span, precision());
  const auto& [x, y, z] = place;
  const std::array<float, std::size_t{3} * fewest_lanes> points{x,     x + h, x, x, y, y,
                                                                y + h, y,     z, z, z, z + h};
  std::array<float, fewest_lanes> values{};
  function.run(points.data(), values.data(), 1);
  const float value = values[0];
  const Point rise = (Point{values[1], values[2], values[3]} - splat(value)) / h;
  const float slope = length(rise);
  last = {place, value, slope};
  if (ends_here(function, rise)) return false;
  path.push_back(last);
  const float stride = heading ? straight_caution * value : downhill_caution * value / slope;
  place = place + (heading ? *heading : -rise / slope) * min(stride, length(place) + 1);
  const std::size_t steps = path.size();
  if (heading) return steps < most_straight_steps && length(place) < Survey::endless;
  return steps < probe_patience ||
         (steps < most_downhill_steps && value < least_descent * path[steps - probe_patience].value);
}

Survey::Point Survey::around(int nearest, int farthest_octave) {
  Point direction = in_cube(random_);
  while (length(direction) > 1 || length(direction) < 0.5F) direction = in_cube(random_);
  const auto octave = static_cast<int>(random_() % static_cast<unsigned>(farthest_octave - nearest));
  return direction * std::ldexp(2.0F, nearest + octave);
}

void Survey::send(std::size_t count, auto start) {
  const std::size_t first = probes_.size();
  for (std::size_t i = 0; i < count; ++i) probes_.push_back(start(i));
  parallel_chunks(count, 64, [&](std::size_t begin, std::size_t end) {
    for (SurfaceProbe& probe : std::span(probes_).subspan(first + begin, end - begin)) {
      while (probe.step(function_)) {
      }
    }
  });
}

void Survey::send_from_around() {
  send(probe_count, [&](std::size_t) { return SurfaceProbe{around(-4, std::ilogb(farthest))}; });
}

void Survey::send_from_within(const Bounds<float>& box, const Point& middle) {
  const auto start = [&] {
    return box.finite() ? box.center() + in_cube(random_) * box.size() * 0.5F : middle + around(-1, 6);
  };
  send(probe_count, [&](std::size_t) { return SurfaceProbe{start()}; });
  send(probe_count, [&](std::size_t) { return SurfaceProbe{start(), normalize(around(0, 1))}; });
}

void Survey::send_from(std::span<const Point> places) {
  send(places.size(), [&](std::size_t i) { return SurfaceProbe{places[i]}; });
}

Bounds<float> Survey::found() const {
  Bounds<float> box;
  for (const SurfaceProbe& probe : probes_) {
    if (probe.has_landed()) box.include(probe.place);
  }
  // Far out, a level that the function keeps to would pass for near.
  const float near = min(plateau() / 2, box.empty() ? vast : near_share * largest(box.size()));
  for (const SurfaceProbe& probe : probes_) {
    if (!probe.heading && probe.is_near_surface() && probe.last.value < near) box.include(probe.last.place);
  }
  return box;
}

double Survey::share(SurfaceProbe::End end, const Bounds<float>& box) const {
  double started = 0;
  double ended = 0;
  for (const SurfaceProbe& probe : probes_) {
    if (probe.heading || !box.contains(probe.path.empty() ? probe.place : probe.path.front().place)) continue;
    ++started;
    ended += probe.end == end ? 1 : 0;
  }
  return ended / max(started, 1.0);
}

float Survey::least_value() const {
  float least = vast;
  for (const SurfaceProbe& probe : probes_) {
    least = std::fmin(least, probe.last.value);
    for (const SurfaceProbe::Visit& visit : probe.path) least = min(least, visit.value);
  }
  return least;
}

float Survey::plateau() const {
  constexpr std::size_t fewest_probes = 16;
  std::vector<float> levels;
  for (const SurfaceProbe& probe : probes_) {
    if (probe.end == SurfaceProbe::End::on_plateau) levels.push_back(probe.last.value);
  }
  std::ranges::sort(levels);
  return levels.size() > fewest_probes ? levels[fewest_probes] : vast;
}

float Survey::usual_slope() const {
  std::vector<float> slopes;
  for (const SurfaceProbe& probe : probes_) {
    if (probe.has_landed() && !probe.path.empty() && probe.path.back().slope < vast)
      slopes.push_back(probe.path.back().slope);
  }
  std::ranges::sort(slopes);
  return slopes.empty() ? 1 : slopes[slopes.size() / 2];
}

double Survey::overstatement(const Fence& fence, double share_left_out) const {
  std::vector<float> worst{0};
  for (const SurfaceProbe& probe : probes_) {
    if (!probe.has_landed() || fence.distance(probe.place) > 0) continue;
    float ratio = 0;
    for (const auto& [place, value, slope] : probe.path) {
      const float way = length(place - probe.place);
      if (way > 10 * probe.precision())
        ratio = max(ratio, fence.limited(value, place, fence.distance(place)) / way);
    }
    worst.push_back(ratio);
  }
  std::ranges::sort(worst, std::greater());
  return worst[static_cast<std::size_t>(static_cast<double>(worst.size()) * share_left_out)];
}

}  // namespace octaray::sdf
