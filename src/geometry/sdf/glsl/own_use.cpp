#include "geometry/sdf/glsl/own_use.h"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "geometry/limits.h"
#include "geometry/sdf/glsl/camera_fit.h"
#include "geometry/sdf/glsl/survey.h"
#include "glsl/plan.h"
#include "glsl/rehearsal.h"
#include "octaray/error.h"

namespace octaray::sdf {
namespace {

using Steps = std::vector<Vec3<float>>;

constexpr int pixels_across = 5;
/// From the middle of the picture to the outermost of those, in half heights. Black bars leave that much.
constexpr double widest_offset = 0.6;
constexpr std::size_t steps_to_watch = 6;
/// Before the first ray, a shader may call the function to steer or to focus its camera.
constexpr std::size_t most_calls_before_rays = 512;

struct WatchedPixel {
  Vec2<double> offset;
  glsl::Calls calls;
};

/// From the middle outwards.
std::vector<WatchedPixel> watch_pixels(const glsl::Routine& calls, const Vec2<int>& size,
                                       std::size_t most_calls) {
  std::vector<WatchedPixel> pixels;
  for (int i = 0; i < square(pixels_across); ++i) {
    const auto spread = [](int place) { return widest_offset * (2.0 * place / (pixels_across - 1) - 1); };
    const Vec2 offset{spread(i % pixels_across) * min(1.0, 1.0 * size.x / size.y), spread(i / pixels_across)};
    const Vec2 pixel{static_cast<float>(size.x + offset.x * size.y) / 2,
                     static_cast<float>((1 + offset.y) * size.y) / 2};
    glsl::Calls seen = glsl::watch_calls(calls, pixel, most_calls);
    if (!seen.points.empty()) pixels.push_back({offset, std::move(seen)});
  }
  std::ranges::stable_sort(pixels, {},
                           [](const WatchedPixel& own) { return length(own.offset.x, own.offset.y); });
  return pixels;
}

/// How many calls at the start are the same for all pixels.
std::size_t shared_calls(std::span<const WatchedPixel> pixels) {
  const Steps& first = pixels.front().calls.points;
  std::size_t shared = first.size();
  for (const WatchedPixel& pixel : pixels)
    shared = std::min(shared, static_cast<std::size_t>(std::ranges::mismatch(first, pixel.calls.points).in1 -
                                                       first.begin()));
  return shared;
}

/// For each of a function's results, the share of steps that were in the same proportion to it as the one
/// before.
std::vector<double> shares_marched_by(const glsl::Routine& parts, std::span<const Steps> rays) {
  constexpr float alike = 0.02F;
  std::vector<double> shares(parts.code().outputs.size());
  for (const Steps& ray : rays) {
    std::vector<float> before;
    for (std::size_t step = 0; step + 1 < ray.size(); ++step) {
      std::vector<float> ratios = glsl::outputs_at(parts, ray[step]);
      for (float& ratio : ratios) ratio /= length(ray[step + 1] - ray[step]);
      for (std::size_t i = 0; i < std::min(before.size(), ratios.size()); ++i)
        shares[i] += abs(ratios[i] / before[i] - 1) < alike
                         ? 1.0 / static_cast<double>(rays.size() * steps_to_watch)
                         : 0;
      before = std::move(ratios);
    }
  }
  return shares;
}

/// For each, the share of places at which it has the slope of a distance.
std::vector<double> shares_sloping(const glsl::Routine& parts) {
  constexpr int places = 16;
  constexpr float span = 0.01F;
  constexpr float gentlest = 0.05F;
  constexpr float steepest = 4;
  std::vector<double> shares(parts.code().outputs.size());
  std::mt19937 random(1);
  for (int place = 0; place < places; ++place) {
    const Vec3<float> p = in_cube(random) * std::ldexp(1.0F, place / 4);
    const auto at = [&](const Vec3<float>& offset) {
      std::vector<float> values = glsl::outputs_at(parts, p + offset * span);
      values.resize(shares.size());
      return values;
    };
    const std::array values{at({}), at({1, 0, 0}), at({0, 1, 0}), at({0, 0, 1})};
    for (std::size_t i = 0; i < shares.size(); ++i) {
      const float slope = length(Vec3{values[1][i], values[2][i], values[3][i]} - splat(values[0][i])) / span;
      shares[i] += slope > gentlest && slope < steepest ? 1.0 / places : 0;
    }
  }
  return shares;
}

/// The first result, unless another is plainly the distance.
std::uint32_t distance_among(const glsl::Routine& parts, std::span<const Steps> rays) {
  constexpr double plain_lead = 4;
  constexpr double least_share = 0.15;
  if (parts.code().outputs.size() == 1) return 0;
  const std::vector<double> marched = shares_marched_by(parts, rays);
  const bool is_marched = std::ranges::max(marched) > least_share;
  const std::vector<double> shares = is_marched ? marched : shares_sloping(parts);
  const auto best = std::ranges::max_element(shares);
  const bool is_plain =
      is_marched ? *best > plain_lead * shares[0] : shares[0] == 0 && *best > 1 - least_share;
  return is_plain ? static_cast<std::uint32_t>(best - shares.begin()) : 0;
}

std::optional<glsl::Routine> watchable(const Scene& scene, const shape::Glsl& shape) {
  try {
    return glsl::compile(scene, shape, {glsl::Entry::Kind::calls, shape.function}, fewest_lanes);
  } catch (const SceneError&) {
    // The function may be sound in a shader that is not. If it is not, compiling it says so.
    return std::nullopt;
  }
}

}  // namespace

OwnUse::OwnUse(const Scene& scene, const shape::Glsl& shape) : scene_(scene), shape_(shape) {
  std::vector<WatchedPixel> pixels;
  if (const auto calls = watchable(scene, shape)) {
    pixels = watch_pixels(*calls, scene.image.size, steps_to_watch + 1);
    if (!pixels.empty() && shared_calls(pixels) > 2)
      pixels = watch_pixels(*calls, scene.image.size, most_calls_before_rays);
  }
  std::vector<Steps> rays;
  if (!pixels.empty()) {
    settings_ = pixels.front().calls.settings;
    const std::size_t shared = shared_calls(pixels);
    std::vector<PixelRay> lines;
    for (const auto& [offset, calls] : pixels) {
      const Steps& steps = rays.emplace_back(
          std::from_range, calls.points | std::views::drop(shared) | std::views::take(steps_to_watch));
      // A ray may pass a floor in one step, or land in one. So a start that all share is the surest.
      const Steps first = shared == 1 && !steps.empty() ? Steps{calls.points[0], steps[0]} : steps;
      if (first.size() >= 2) lines.push_back({offset, cast<double>(first[0]), cast<double>(first[1])});
    }
    camera = fit_camera(lines);
  }
  part_ = distance_among(compile(glsl::Entry::Kind::parts, fewest_lanes), rays);
}

glsl::Routine OwnUse::compile(glsl::Entry::Kind kind, int lanes) const {
  glsl::Entry entry{kind, shape_.function};
  if (kind == glsl::Entry::Kind::color) entry = {kind, shape_.color, shape_.function};
  entry.part = part_;
  entry.is_rehearsed = settings_.has_value();
  glsl::Routine routine = glsl::compile(scene_, shape_, entry, lanes);
  if (settings_) routine.set_frame(scene_, shape_, *settings_);
  return routine;
}

}  // namespace octaray::sdf
