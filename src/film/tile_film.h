#pragma once

namespace octaray {

/// The sums of some samples of one tile, with every pass. Only the kernels that made it can read it.
class TileFilm {
 public:
  virtual ~TileFilm() = default;
  /// Takes in other samples of the same tile.
  virtual void add(const TileFilm& other) = 0;
};

}  // namespace octaray
