#pragma once

#include <atomic>
#include <memory>

#include "octaray/render.h"
#include "render/stage.h"

/// The only way into the code that is compiled once for each instruction set.
namespace octaray {

/// The sums of some of a tile's samples.
class TileSlice {
 public:
  virtual ~TileSlice() = default;
};

/// Renders tiles on one thread.
class TileWorker {
 public:
  virtual ~TileWorker() = default;
  /// `area` is a square of the tile grid, cut to the image. The pixels last until the next call.
  virtual Tile render(const Rect& area) = 0;
  /// For a tile of one block, whose samples several workers share.
  virtual std::unique_ptr<TileSlice> render_slice(const Rect& area, int first_sample, int end_sample) = 0;
  virtual Tile join_slices(const Rect& area, const std::vector<std::unique_ptr<TileSlice>>& slices) = 0;
  [[nodiscard]] virtual const RayCounts& counts() const = 0;
};

/// A stage with its acceleration structures. It is read-only, and shared by all workers.
class PreparedScene {
 public:
  virtual ~PreparedScene() = default;
  /// Once `cancel` is true, the worker throws `Cancelled`.
  [[nodiscard]] virtual std::unique_ptr<TileWorker> new_worker(int tile_size,
                                                               const std::atomic<bool>& cancel) const = 0;
};

struct Kernels {
  int lanes;
  /// Takes the stage's fields.
  std::unique_ptr<PreparedScene> (*prepare)(Stage& stage);
};

Isa chosen_isa(const RenderOptions& options);

/// Throws `Error` if this CPU or this build lacks the instruction set.
const Kernels& kernels_for(Isa isa);

}  // namespace octaray
