#include "octaray/render.h"

#include <numeric>

#include "parallel/parallel.h"
#include "parallel/stopwatch.h"
#include "render/denoiser.h"
#include "render/kernels.h"
#include "render/scheduler.h"
#include "render/tile_grid.h"
#include "render/tile_store.h"
#include "scene/validate.h"

namespace octaray {
namespace {

void add(RayCounts& total, const RayCounts& part) {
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

/// A worker for each thread, made when the thread first needs it.
class Crew {
 public:
  Crew(const PreparedScene& prepared, const ImageSettings& image, int tile_size, int threads,
       const std::atomic<bool>* cancel)
      : prepared_(prepared),
        samples_(image.samples),
        slices_(static_cast<std::size_t>(slices_per_tile(image))),
        tile_size_(tile_size),
        cancel_(cancel != nullptr ? *cancel : never_),
        workers_(static_cast<std::size_t>(threads)) {}

  Tile render(const Rect& area) {
    if (slices_ == 1) return worker().render(area);
    std::vector<std::unique_ptr<TileSlice>> slices(slices_);
    const auto first_sample = [&](std::size_t slice) {
      return static_cast<int>(static_cast<std::size_t>(samples_) * slice / slices_);
    };
    parallel_for(slices_, [&](std::size_t slice) {
      slices[slice] = worker().render_slice(area, first_sample(slice), first_sample(slice + 1));
    });
    return worker().join_slices(area, slices);
  }

  void add_counts(RayCounts& total) const {
    for (const auto& worker : workers_) {
      if (worker) add(total, worker->counts());
    }
  }

 private:
  TileWorker& worker() {
    auto& own = workers_[thread_number()];
    if (!own) own = prepared_.new_worker(tile_size_, cancel_);
    return *own;
  }

  const PreparedScene& prepared_;
  int samples_;
  std::size_t slices_;
  int tile_size_;
  std::atomic<bool> never_ = false;
  const std::atomic<bool>& cancel_;
  std::vector<std::unique_ptr<TileWorker>> workers_;
};

}  // namespace

void check(const Scene& scene) {
  validate(scene);
  frame_for(scene, {});
  SurfaceTable surfaces(scene.objects);
  compile_fields(scene, Viewpoint(scene), surfaces);
  compile_shader(scene);
}

RenderStats render_with_store(const Scene& scene, const Frame& frame, TileSink& sink, TileStore& store,
                              const RenderOptions& options) {
  RenderStats stats;
  stats.isa = chosen_isa(options);
  stats.threads = thread_count(options);
  const Kernels& kernels = kernels_for(stats.isa);
  const TileGrid grid(frame, with_overscan(scene.image));
  std::vector<std::size_t> tiles(grid.size());
  std::iota(tiles.begin(), tiles.end(), 0);
  std::erase_if(tiles, [&](std::size_t index) { return !store.wants(index); });
  stats.tiles = tiles.size();
  sink.begin(frame);

  run_on_threads(stats.threads, [&] {
    const Stopwatch clock;
    const double compiled_before = glsl::compile_seconds(scene);
    Stage stage(scene, kernels.lanes);
    const auto prepared = kernels.prepare(stage);
    stats.compile_seconds = glsl::compile_seconds(scene) - compiled_before;
    stats.prepare_seconds = clock.seconds() - stats.compile_seconds;
    Crew crew(*prepared, scene.image, frame.tile_size, stats.threads, options.cancel);
    std::atomic<std::size_t> resumed = 0;
    run_in_order(tiles.size(), sink, options, [&](std::size_t turn) {
      const std::size_t index = tiles[turn];
      std::vector<float> stored;
      if (const std::optional<Tile> tile = store.load(index, grid[index], stored)) {
        ++resumed;
        return sink.write(*tile);
      }
      const Stopwatch tile_clock;
      const Tile tile = crew.render(grid[index]);
      store.save(index, tile, tile_clock.seconds());
      sink.write(tile);
    });
    stats.render_seconds = clock.seconds() - stats.prepare_seconds - stats.compile_seconds;
    stats.resumed_tiles = resumed;
    crew.add_counts(stats);
  });
  return stats;
}

RenderStats render(const Scene& scene, TileSink& sink, const RenderOptions& options) {
  validate(scene);
  TileStore nothing;
  const auto denoiser = denoiser_for(scene.image, options, sink);
  return render_with_store(scene, frame_for(scene, options.crop), denoiser ? *denoiser : sink, nothing,
                           options);
}

}  // namespace octaray
