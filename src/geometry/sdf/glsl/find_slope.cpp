#include "geometry/sdf/glsl/find_slope.h"

#include <algorithm>

#include "geometry/limits.h"

namespace octaray::sdf {
namespace {

/// At a seam between repeated cells there is no bound, so this share of the worst probes is left out.
constexpr double share_at_seams = 0.005;
/// Trials go no lower than the slope that all but this share of the probes keep to.
constexpr double share_of_steep_parts = 0.1;
constexpr float least_slope = 0.2F;
constexpr float trial_ratio = 1.4F;
/// A smaller gain is not worth a trial.
constexpr float least_slope_gain = 1.1F;
constexpr std::size_t trial_rays = 4096;
/// A ray may graze the surface, and land or not by chance.
constexpr std::size_t most_rays_through = 1;
/// A ray that ends this share of the shape's size further on has only stepped a little under the surface.
constexpr float trial_slack = 0.02F;

/// Rays from places where probes were in the open, towards others where they landed.
struct TrialRays {
  explicit TrialRays(const Survey& survey, const Fence& fence) {
    std::vector<const SurfaceProbe*> landed;
    for (const SurfaceProbe& probe : survey.probes()) {
      if (probe.has_landed() && !probe.path.empty() && fence.distance(probe.path.front().place) < 0)
        landed.push_back(&probe);
    }
    std::mt19937 random(1);
    while (!landed.empty() && origins.size() < trial_rays) {
      origins.push_back(landed[random() % landed.size()]->path.front().place);
      directions.push_back(normalize(landed[random() % landed.size()]->place - origins.back()));
    }
  }

  /// How many of them pass a surface that they meet at `ends`. One that finds itself inside goes back.
  [[nodiscard]] std::size_t count_through(const Gauge& gauge, std::span<const float> ends,
                                          float slack) const {
    const std::vector<float> own = gauge.cast(origins, directions);
    std::size_t through = 0;
    for (std::size_t i = 0; i < ends.size(); ++i) {
      if (!(own[i] > ends[i] + slack)) continue;
      // Those that only came near it do not count.
      const auto depth_at = [&](float t) {
        return gauge.distances(std::array{origins[i] + directions[i] * t})[0];
      };
      const bool was_solid = std::ranges::any_of(std::array{0.1F, 0.25F, 0.5F, 1.0F}, [&](float share) {
        return depth_at(ends[i] + share * slack) <= 0;
      });
      through += was_solid && (own[i] == unlimited || depth_at(own[i]) > 0) ? 1 : 0;
    }
    return through;
  }

  std::vector<Vec3<float>> origins;
  std::vector<Vec3<float>> directions;
};

}  // namespace

float find_slope(const Gauge& gauge, const Survey& survey, const Bounds<double>& bounds) {
  const Fence fence(bounds);
  float slope = clamp(static_cast<float>(survey.overstatement(fence, share_at_seams)), 1.0F, greatest_slope);
  const float usual = clamp(static_cast<float>(survey.overstatement(fence, share_of_steep_parts)),
                            least_slope, greatest_slope);
  if (!bounds.finite() || slope < least_slope_gain * usual) return slope;
  const TrialRays rays(survey, fence);
  if (rays.origins.empty()) return slope;
  Gauge trial = gauge;
  trial.lipschitz = slope;
  const std::vector<float> ends = trial.cast(rays.origins, rays.directions);
  while (slope > least_slope_gain * usual) {
    trial.lipschitz = max(slope / trial_ratio, usual);
    const auto through =
        rays.count_through(trial, ends, trial_slack * static_cast<float>(largest(bounds.size())));
    if (through > most_rays_through) break;
    slope = trial.lipschitz;
  }
  return slope;
}

}  // namespace octaray::sdf
