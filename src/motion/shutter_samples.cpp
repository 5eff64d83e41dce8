#include "motion/shutter_samples.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace octaray {

ShutterSamples::ShutterSamples(const ImageSettings& image, double shutter, int instants)
    : samples_(image.samples), instants_(std::max(instants, 1)), shutter_(shutter) {
  if (shutter == 0) return;
  // Steps of the golden ratio leave the smallest gaps.
  stride_ = std::lround(samples_ / std::numbers::phi);
  while (std::gcd(stride_, samples_) != 1) ++stride_;
  // A block may stop early, and its few strata must then still cover the shutter.
  constexpr float fewest_strata = 32;
  if (image.noise_threshold) jitter_ = std::ceil(static_cast<float>(samples_) / fewest_strata);
}

double ShutterSamples::time_of_instant(int instant) const {
  const auto first_stratum = [&](int number) { return std::ceil(1.0 * number * samples_ / instants_); };
  return ((first_stratum(instant) + first_stratum(instant + 1)) / (2 * samples_) - 0.5) * shutter_;
}

void ShutterSamples::list(int first, int end, std::vector<int>& samples) const {
  samples.resize(static_cast<std::size_t>(end - first));
  std::ranges::iota(samples, first);
  if (shutter_ > 0) std::ranges::sort(samples, {}, [&](int sample) { return stratum_of(sample); });
}

}  // namespace octaray
