#pragma once

#include "math/vector.h"

namespace octaray {

/// The cubic that goes between two values in `duration`, with a slope at each, at the share `t` of that time.
template <class T>
T hermite(const T& from, const T& to, const T& first_slope, const T& last_slope, double duration, double t) {
  return mix(from, to, t * t * (3 - 2 * t)) +
         (first_slope * (1 - t) - last_slope * t) * (duration * t * (1 - t));
}

/// Fritsch and Butland's slope between two chords, with which that cubic never overshoots.
inline double monotone_slope(double before, double after) {
  return before * after > 0 ? 2 / (1 / before + 1 / after) : 0;
}

}  // namespace octaray
