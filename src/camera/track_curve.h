#pragma once

#include <cstdint>
#include <vector>

#include "math/quaternion.h"

namespace octaray {

/// A moment, in the frames of a camera's file.
struct TrackTime {
  double frame;
  double subframe;         ///< Steps and cuts go by `frame` alone, so that they never blur.
  double frames_per_unit;  ///< Of a curve's `times`.
};

/// One thing that a camera's file animates. It holds before its first key and after its last.
struct TrackCurve {
  enum class Blend { step, linear, smooth, by_slopes };
  /// A rotation, or else a vector in the imaginary part, or a number in the first of that.
  using Value = Quaternion;

  static TrackCurve constant(const Value& value) { return {.times{0}, .values{value}}; }

  void add(double time, const Value& value) {
    times.push_back(time);
    values.push_back(value);
  }
  [[nodiscard]] Value at(const TrackTime& time) const;
  [[nodiscard]] std::uint64_t digest() const;

  Blend blend = Blend::step;
  bool is_rotation = false;
  std::vector<double> times{};  ///< They never fall.
  std::vector<Value> values{};
  std::vector<Value> slopes_in{}, slopes_out{};  ///< For `by_slopes`, per unit of `times`.
};

}  // namespace octaray
