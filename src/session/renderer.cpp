#include "session/renderer.h"

#include <numeric>
#include <utility>

#include "film/denoiser.h"
#include "film/tile_grid.h"
#include "parallel/parallel.h"
#include "parallel/stopwatch.h"
#include "session/scheduler.h"
#include "world/shader_buffers.h"

namespace octaray {

void Renderer::timed(const RenderOptions& options, const std::function<void()>& build) {
  run_on_threads(thread_count(options), [&] {
    const Stopwatch clock;
    const double compiled_before = glsl::compile_seconds(scene_);
    build();
    const double compiling = glsl::compile_seconds(scene_) - compiled_before;
    unreported_.compile_seconds += compiling;
    unreported_.prepare_seconds += clock.seconds() - compiling;
  });
}

PreparedScene& Renderer::prepare(const RenderOptions& options) {
  const Kernels& kernels = kernels_for(chosen_isa(options));
  if (std::exchange(kernels_, &kernels) != &kernels) {
    // What was built for other kernels must not be found in the cache.
    world_.reset();
    prepared_.reset();
    scene_changed();
  }
  if (!is_prepared_)
    timed(options, [&] { prepared_ = std::make_unique<PreparedScene>(scene_, kernels.world, cache_); });
  is_prepared_ = true;
  return *prepared_;
}

const World& Renderer::world(const RenderOptions& options) {
  prepare(options);
  if (!has_world_) timed(options, [&] { world_ = std::make_unique<World>(*prepared_); });
  has_world_ = true;
  return *world_;
}

RenderStats Renderer::run(int tile_size, const RenderOptions& options,
                          const std::function<void(Crew&)>& work) {
  world(options);
  RenderStats stats = std::exchange(unreported_, {});
  stats.isa = chosen_isa(options);
  stats.threads = thread_count(options);
  stats.parts_built = cache_.take_count();
  run_on_threads(stats.threads, [&] {
    const Stopwatch clock;
    if (prepared_->buffers) prepared_->buffers->advance(scene_, options.cancel);
    Crew crew(*kernels_, *world_, tile_size, stats.threads, options.cancel);
    work(crew);
    stats.render_seconds = clock.seconds();
    crew.add_counts(stats);
  });
  return stats;
}

RenderStats Renderer::render(const Frame& frame, TileSink& sink, TileStore& store,
                             const RenderOptions& options) {
  const TileGrid grid(frame, with_overscan(scene_.image));
  std::vector<std::size_t> tiles(grid.size());
  std::ranges::iota(tiles, 0);
  std::erase_if(tiles, [&](std::size_t index) { return !store.wants(index); });
  sink.begin(frame);
  std::atomic<std::size_t> resumed = 0;
  RenderStats stats = run(frame.tile_size, options, [&](Crew& crew) {
    run_in_order(tiles.size(), sink, options, [&](std::size_t turn) {
      const std::size_t index = tiles[turn];
      std::vector<float> stored;
      if (const std::optional<Tile> tile = store.load(index, grid[index], stored)) {
        ++resumed;
        return sink.write(*tile);
      }
      const Stopwatch clock;
      const Tile tile = crew.render(grid[index]);
      store.save(index, tile, clock.seconds());
      sink.write(tile);
    });
  });
  stats.tiles = tiles.size();
  stats.resumed_tiles = resumed;
  return stats;
}

RenderStats Renderer::render(TileSink& sink, const RenderOptions& options) {
  TileStore nothing;
  const auto denoiser = denoiser_for(scene_.image, options, sink);
  return render(frame_for(scene_, options.crop), denoiser ? *denoiser : sink, nothing, options);
}

}  // namespace octaray
