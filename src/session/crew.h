#pragma once

#include <atomic>
#include <memory>
#include <vector>

#include "session/kernel_entry.h"

namespace octaray {

/// A worker for each thread, made when the thread first needs it.
class Crew {
 public:
  Crew(const Kernels& kernels, const World& world, int tile_size, int threads,
       const std::atomic<bool>* cancel);

  /// That of the calling thread.
  TileWorker& worker();
  /// With all its samples, which several workers share if the image has few tiles.
  Tile render(const Rect& area);
  void add_counts(RayCounts& total) const;

 private:
  const Kernels& kernels_;
  const World& world_;
  std::size_t slices_;
  int tile_size_;
  std::atomic<bool> never_ = false;
  const std::atomic<bool>& cancel_;
  std::vector<std::unique_ptr<TileWorker>> workers_;
};

}  // namespace octaray
