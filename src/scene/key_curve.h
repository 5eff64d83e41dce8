#pragma once

#include <array>
#include <optional>
#include <valarray>
#include <vector>

#include "octaray/values.h"
#include "scene/even_spline.h"

namespace octaray {

enum class Interpolation { linear, smooth, spline, step };
constexpr auto names_of(Interpolation /*unused*/) { return std::array{"linear", "smooth", "spline", "step"}; }

enum class Loop { none, repeat, ping_pong, offset };
constexpr auto names_of(Loop /*unused*/) { return std::array{"none", "repeat", "ping_pong", "offset"}; }

/// What keyframes give at any time.
class KeyCurve {
 public:
  /// There is at least one key. They are in order, and all have as many numbers.
  KeyCurve(std::vector<Keyframe> keys, Interpolation interpolation, Loop loop, double keyed_fps);

  /// Whatever jumps goes by `frame` alone. A curve that would swing out of `range`, which its keys are in,
  /// stops at the edge.
  [[nodiscard]] std::valarray<double> at(int frame, double subframe, Range range) const;
  [[nodiscard]] double last_frame() const { return keys_.back().frame; }

  double fps;  ///< That any keys in seconds were placed by.

 private:
  [[nodiscard]] std::valarray<double> looped_at(double frame, double subframe) const;
  /// Held before the first key and after the last.
  [[nodiscard]] std::valarray<double> unlooped_at(double frame) const;
  [[nodiscard]] double smooth_slope(std::size_t key, std::size_t number) const;
  [[nodiscard]] EvenSpline::Ends spline_ends() const;

  std::vector<Keyframe> keys_;
  Interpolation interpolation_;
  Loop loop_;
  Range extent_;  ///< Of all the keys' numbers.
  std::optional<EvenSpline> spline_;
};

}  // namespace octaray
