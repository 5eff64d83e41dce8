#pragma once

#include <vector>

#include "geometry/surface_samples.h"

namespace octaray {

/// A node of a k-d tree that tells which light a point of an emitter belongs to.
struct PieceSplit {
  static constexpr float is_leaf = 3;

  float axis = is_leaf;
  float offset = 0;
  std::uint32_t next = 0;  ///< The node below `offset`, which the other follows; in a leaf, its piece.
};

/// An emitter of any shape, cut into pieces that each fill a box well. Rays are aimed at the boxes and count
/// only what they really hit, so nothing here has to be exact.
struct EmitterPieces {
  /// It takes about this many samples to fit one box.
  static constexpr std::size_t samples_per_piece = 100;

  struct Piece {
    Vec3<float> center;
    Vec3<float> u, v, w;  ///< To its sides, and at right angles.
    float area;
    Vec3<float> mean_normal;
    float glow = 1;  ///< The root mean square of its samples', by which to choose it for the least noise.
  };

  /// Bright parts get smaller pieces. There is no piece if there is no sample.
  EmitterPieces(std::vector<SurfaceSample> samples, std::size_t most_pieces);

  std::vector<Piece> pieces;
  std::vector<PieceSplit> splits;
};

}  // namespace octaray
