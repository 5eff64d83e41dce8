#pragma once

#include "simd/simd.h"

namespace octaray {

/// Scrambles a word or a packet of words; Wellons's "lowbias32" constants.
template <class W>
W hash(W x) {
  x = (x ^ (x >> 16)) * 0x7feb352dU;
  x = (x ^ (x >> 15)) * 0x846ca68bU;
  return x ^ (x >> 16);
}

/// The top bits as a number from 0 to just below 1.
inline Float to_unit_interval(Word word) { return to_float(word >> 8) * 0x1p-24F; }

/// For walks that need any number of draws, which no stratum would help.
struct RandomStream {
  Word state;

  /// Only the chosen lanes move on, so that a lane's numbers do not depend on its neighbours.
  Float next(Mask chosen = Mask(true)) {
    state = select(chosen, state + 0x9e3779b9U, state);
    return to_unit_interval(hash(state));
  }

  Vec2<Float> next_pair() { return {next(), next()}; }
};

}  // namespace octaray
