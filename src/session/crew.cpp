#include "session/crew.h"

#include "parallel/parallel.h"
#include "session/scheduler.h"

namespace octaray {

Crew::Crew(const Kernels& kernels, const World& world, int tile_size, int threads,
           const std::atomic<bool>* cancel)
    : kernels_(kernels),
      world_(world),
      slices_(static_cast<std::size_t>(slices_per_tile(world.scene))),
      tile_size_(tile_size),
      cancel_(cancel != nullptr ? *cancel : never_),
      workers_(static_cast<std::size_t>(threads)) {}

TileWorker& Crew::worker() {
  auto& own = workers_[thread_number()];
  if (!own) own = kernels_.new_worker(world_, tile_size_, cancel_);
  return *own;
}

Tile Crew::render(const Rect& area) {
  if (slices_ == 1) return worker().render(area);
  std::vector<std::unique_ptr<TileFilm>> films(slices_);
  const auto first_sample = [&](std::size_t slice) {
    return static_cast<int>(static_cast<std::size_t>(world_.scene.image.samples) * slice / slices_);
  };
  parallel_for(slices_, [&](std::size_t slice) {
    films[slice] = worker().new_film();
    worker().expose(*films[slice], area, first_sample(slice), first_sample(slice + 1));
  });
  for (std::size_t slice = 1; slice < slices_; ++slice) films.front()->add(*films[slice]);
  return worker().develop(*films.front(), area);
}

void Crew::add_counts(RayCounts& total) const {
  for (const auto& worker : workers_) {
    if (!worker) continue;
    const RayCounts& part = worker->counts();
    total.samples += part.samples;
    total.rays += part.rays;
    total.out_of_steps += part.out_of_steps;
    for (const auto uses : {&RayCounts::march_lanes, &RayCounts::shading_lanes}) {
      for (std::size_t bounce = 0; bounce < RayCounts::tracked_bounces; ++bounce) {
        (total.*uses)[bounce].busy += (part.*uses)[bounce].busy;
        (total.*uses)[bounce].issued += (part.*uses)[bounce].issued;
      }
    }
  }
}

}  // namespace octaray
