#pragma once

#include <cstdint>
#include <vector>

#include "octaray/image.h"

namespace octaray {

/// When each of a pixel's samples is taken. The shutter is cut into one stratum for each, which all pixels
/// share, so that a block's rays still travel together. Any run of samples is spread over the whole shutter.
class ShutterSamples {
 public:
  /// The strata are dealt out, in order, to so many instants.
  ShutterSamples(const ImageSettings& image, double shutter, int instants);

  [[nodiscard]] int instant_of(int sample) const {
    return static_cast<int>(std::int64_t{stratum_of(sample)} * instants_ / samples_);
  }
  /// The middle of an instant's strata, in frames from the frame's own moment.
  [[nodiscard]] double time_of_instant(int instant) const;
  /// From `first` to `end`, in the order of their times.
  void list(int first, int end, std::vector<int>& samples) const;

  /// `u` is the pixel's own random number.
  template <class F>
  [[nodiscard]] F time_of(int sample, const F& u) const {
    const F share = (u * jitter_ + static_cast<float>(stratum_of(sample))) / static_cast<float>(samples_);
    return (share - floor(share) - 0.5F) * static_cast<float>(shutter_);
  }

 private:
  [[nodiscard]] int stratum_of(int sample) const { return static_cast<int>(sample * stride_ % samples_); }

  int samples_;
  int instants_;
  double shutter_;
  std::int64_t stride_ = 1;
  float jitter_ = 1;  ///< In strata.
};

}  // namespace octaray
