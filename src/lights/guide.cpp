#include "lights/guide.h"

#include <algorithm>
#include <cmath>

#include "math/moments.h"

namespace octaray {
namespace {

/// An ellipse of this many deviations holds all of an evenly lit rectangle but the tips of its corners.
constexpr double deviations_covered = 2.2;
/// A smaller share of a point is not worth adding up.
constexpr double least_claim = 1e-3;
constexpr int rounds_per_split = 4;
constexpr std::size_t fewest_points_per_focus = 24;
/// Of its longest deviation, and of that of all points: a Gaussian may not collapse on a plane or on a point.
constexpr double least_flatness = 0.03;
constexpr double least_size = 0.003;

struct Gaussian {
  double weight;
  Vector mean;
  Transform axes;
  Vector deviations;

  Gaussian(const Moments& moments, double least_deviation) : weight(moments.weight()), mean(moments.mean()) {
    const Moments::Principal principal = moments.principal();
    axes = principal.axes;
    deviations = max(principal.deviations,
                     splat(max(least_flatness * largest(principal.deviations), least_deviation)));
  }

  [[nodiscard]] double density(const Vector& point) const {
    // A tail that never ends lets every point belong somewhere.
    const double fall =
        std::exp(static_cast<float>(-0.5 * length_squared(axes.vector(point - mean) / deviations))) + tiny;
    return weight * fall / (deviations.x * deviations.y * deviations.z);
  }
  [[nodiscard]] double vagueness() const { return weight * largest(deviations); }

  /// Becomes one half, along its longest axis, and returns the other.
  Gaussian split() {
    int axis = 0;
    while (component(deviations, axis) < largest(deviations)) ++axis;
    const Vector step = component(Vec3{axes.x, axes.y, axes.z}, axis) * largest(deviations);
    component(deviations, axis) /= 2;
    weight /= 2;
    Gaussian other = *this;
    other.mean = mean + step;
    mean = mean - step;
    return other;
  }
};

void improve(std::vector<Gaussian>& mixture, std::span<const WeightedPoint> points, double least_deviation) {
  std::vector<Moments> moments(mixture.size());
  std::vector<double> densities(mixture.size());
  for (const auto& [place, weight] : points) {
    double total = 0;
    for (std::size_t i = 0; i < mixture.size(); ++i) total += densities[i] = mixture[i].density(place);
    for (std::size_t i = 0; i < mixture.size(); ++i) {
      if (densities[i] > least_claim * total) moments[i].add(place, weight * densities[i] / total);
    }
  }
  mixture.clear();
  for (const Moments& own : moments) {
    if (own.weight() > 0) mixture.emplace_back(own, least_deviation);
  }
}

}  // namespace

std::vector<Focus> fit_foci(std::span<const WeightedPoint> points, std::size_t most) {
  const std::size_t count = std::min(most, points.size() / fewest_points_per_focus);
  if (count == 0) return {};
  Moments all;
  for (const auto& [place, weight] : points) all.add(place, weight);
  const double least_deviation = least_size * largest(all.principal().deviations);
  if (!(least_deviation > 0)) return {};
  std::vector<Gaussian> mixture{{all, least_deviation}};
  for (std::size_t splits = 1; splits < count; ++splits) {
    mixture.push_back(std::ranges::max_element(mixture, {}, &Gaussian::vagueness)->split());
    for (int round = 0; round < rounds_per_split; ++round) improve(mixture, points, least_deviation);
  }

  std::vector<Focus> foci;
  for (const auto& [weight, mean, axes, deviations] : mixture) {
    const Vector radii = deviations * deviations_covered;
    const Transform to_ball = scaling(splat(1.0) / radii) * axes * translation(-mean);
    foci.push_back({cast<float>(to_ball), cast<float>(inverse(to_ball)),
                    static_cast<float>(radii.x * radii.y * radii.z), static_cast<float>(largest(radii)),
                    static_cast<float>(weight)});
  }
  return foci;
}

}  // namespace octaray
