#pragma once

#include <atomic>
#include <memory>

#include "film/tile_film.h"
#include "meshing/solid_probe.h"
#include "octaray/render.h"
#include "world/world.h"

/// The only way into the code that is compiled once for each instruction set.
namespace octaray {

/// Renders tiles on one thread. An `area` is a square of the tile grid, cut to the image. A tile's pixels
/// last until the next call.
class TileWorker {
 public:
  virtual ~TileWorker() = default;
  [[nodiscard]] virtual std::unique_ptr<TileFilm> new_film() const = 0;
  /// Adds these samples to all the blocks that adaptive sampling has not finished.
  virtual void expose(TileFilm& film, const Rect& area, int first_sample, int end_sample) = 0;
  virtual Tile develop(const TileFilm& film, const Rect& area) = 0;
  /// Exposes a film of its own to all the samples, and develops it.
  virtual Tile render(const Rect& area) = 0;
  [[nodiscard]] virtual const RayCounts& counts() const = 0;
};

struct Kernels {
  const WorldKernels& world;
  /// Once `cancel` is true, the worker throws `Cancelled`.
  std::unique_ptr<TileWorker> (*new_worker)(const World& world, int tile_size,
                                            const std::atomic<bool>& cancel);
  meshing::NewSolidProbe new_solid_probe;
};

Isa chosen_isa(const RenderOptions& options);

/// Throws `Error` if this CPU or this build lacks the instruction set.
const Kernels& kernels_for(Isa isa);

}  // namespace octaray
