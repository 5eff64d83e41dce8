#pragma once

#include <optional>
#include <vector>

#include "octaray/render.h"

namespace octaray {

/// Keeps finished tiles, by their number in the grid, so that they need not be rendered again. This base
/// keeps nothing. Calls come from many threads at once.
class TileStore {
 public:
  virtual ~TileStore() = default;
  /// Whether the tile is part of this job at all.
  [[nodiscard]] virtual bool wants(std::size_t /*index*/) const { return true; }
  /// The result points into `values`.
  virtual std::optional<Tile> load(std::size_t /*index*/, const Rect& /*area*/,
                                   std::vector<float>& /*values*/) {
    return std::nullopt;
  }
  virtual void save(std::size_t /*index*/, const Tile& /*tile*/, double /*seconds*/) {}
};

}  // namespace octaray
