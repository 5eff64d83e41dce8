#pragma once

#include "math/vector.h"

namespace octaray::sdf {

/// How the values of a function that is not quite a signed distance are turned into one.
struct Reading {
  /// The slope is taken over this share of the longest step.
  static constexpr float span_share = 1.0F / 64;

  /// NaN is most often met at the very middle of a shape. If it fills much of space, it is open, and this is
  /// a step.
  float for_nan = 0;
  float for_zero = 0;  ///< Negative if the function is 0 inside.
  /// If it is not 0, the function is no distance at all, and is divided by its slope.
  float longest_step = 0;

  [[nodiscard]] float span() const { return span_share * longest_step; }

  template <class F>
  [[nodiscard]] F as_number(const F& value) const {
    return either(abs(value) >= 0.0F, value, F(for_nan));
  }
  template <class F>
  [[nodiscard]] F with_inside(const F& value) const {
    return either(abs(value) > 0.0F, value, F(for_zero));
  }
  /// `beside` has the values one span further along each axis.
  template <class F>
  [[nodiscard]] F over_slope(const F& value, const Vec3<F>& beside) const {
    const F rise = length(beside - splat(value));
    const F distance = value * span() / either(rise > tiny, rise, F(tiny));
    return either(abs(distance) < longest_step, distance,
                  either(value < 0.0F, F(-longest_step), F(longest_step)));
  }

 private:
  template <class F>
  static F either(const auto& condition, const F& yes, const F& no) {
    if constexpr (std::is_same_v<F, float>) {
      return condition ? yes : no;
    } else {
      return select(condition, yes, no);
    }
  }
};

}  // namespace octaray::sdf
