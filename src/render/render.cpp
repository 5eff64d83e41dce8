#include "octaray/render.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <mutex>

#include "parallel/parallel.h"
#include "ray/limits.h"
#include "render/denoiser.h"
#include "render/kernels.h"
#include "render/tile_grid.h"
#include "scene/validate.h"

namespace octaray {
namespace {

using Clock = std::chrono::steady_clock;

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

/// Smaller tiles spread the work over more threads, as long as each is still worth a task. The number of
/// threads has no say, since the pixels must not depend on it.
int tile_size_for(const ImageSettings& image) {
  constexpr double plenty_of_tiles = 8192;
  constexpr double fewest_samples = 4096;
  constexpr double most_samples = 1 << 18;
  int size = 64;
  const auto samples_in = [&](int side) { return 1.0 * side * side * image.samples; };
  while (size > block_side && samples_in(size / 2) >= fewest_samples &&
         (1.0 * image.size.x * image.size.y / square(size) < plenty_of_tiles ||
          samples_in(size) > most_samples)) {
    size /= 2;
  }
  return size;
}

Rect with_overscan(const ImageSettings& image) {
  return {-image.overscan, -image.overscan, image.size.x + 2 * image.overscan,
          image.size.y + 2 * image.overscan};
}

Frame frame_for(const Scene& scene, const std::optional<Rect>& crop) {
  const Rect whole = with_overscan(scene.image);
  const Rect window = crop.value_or(whole);
  if (window.x < whole.x || window.y < whole.y || window.width < 1 || window.height < 1 ||
      window.x > whole.right() - window.width || window.y > whole.bottom() - window.height) {
    throw Error(fmt::format("the crop {},{},{},{} is not inside the {}x{} image", window.x, window.y,
                            window.width, window.height, scene.image.size.x, scene.image.size.y));
  }
  Frame frame{scene.image.size, window, tile_size_for(scene.image)};
  for (const Channel& channel : PassPlan(scene).channels) frame.channels.push_back(channel.name);
  return frame;
}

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

void render_tiles(const PreparedScene& prepared, const Frame& frame, const Rect& whole, TileSink& sink,
                  const RenderOptions& options, RenderStats& stats) {
  static const std::atomic<bool> never{false};
  const TileGrid grid(frame, whole);
  std::vector<std::unique_ptr<TileWorker>> workers(static_cast<std::size_t>(stats.threads));
  std::atomic<std::size_t> started = 0;
  std::atomic<std::size_t> finished = 0;
  std::mutex reporting;
  // A task takes the next tile, not the one of its own index, so that writers get rows in order.
  parallel_for(grid.size(), [&](std::size_t /*task*/) {
    try {
      auto& worker = workers[thread_number()];
      if (!worker)
        worker = prepared.new_worker(frame.tile_size, options.cancel != nullptr ? *options.cancel : never);
      sink.write(worker->render(grid[started++]));
      if (!options.on_progress) return;
      ++finished;
      if (const std::unique_lock lock(reporting, std::try_to_lock); lock) {
        options.on_progress(static_cast<double>(finished) / static_cast<double>(grid.size()));
      }
    } catch (...) {
      sink.abandon();
      throw;
    }
  });
  if (options.on_progress) options.on_progress(1);
  for (const auto& worker : workers) {
    if (worker) add(stats, worker->counts());
  }
}

class MemorySink final : public TileSink {
 public:
  explicit MemorySink(Picture& picture) : picture_(picture) {}

  void begin(const Frame& frame) override {
    picture_.frame = frame;
    picture_.values.resize(picture_.offset(frame.window.x, frame.window.bottom()));
  }

  void write(const Tile& tile) override {
    const Rect area = tile.area.overlap(picture_.frame.window);
    const Rect& window = picture_.frame.window;
    tile.interleave(area, static_cast<int>(picture_.frame.channels.size()),
                    &picture_.values[picture_.offset(area.x, area.y)],
                    picture_.offset(window.x, window.y + 1));
  }

 private:
  Picture& picture_;
};

}  // namespace

void check(const Scene& scene) {
  validate(scene);
  PassPlan{scene};
  SurfaceTable surfaces(scene.objects);
  compile_fields(scene, Viewpoint(scene), surfaces);
}

RenderStats render(const Scene& scene, TileSink& sink, const RenderOptions& options) {
  RenderStats stats;
  const std::vector<Isa> isas = supported_isas();
  stats.isa = options.isa.value_or(isas.empty() ? Isa::sse42 : isas.back());
  stats.threads = options.threads ? *options.threads : available_cpus();
  if (stats.threads < 1 || stats.threads > RenderOptions::most_threads) {
    throw Error(fmt::format("the number of threads must be between 1 and {}", RenderOptions::most_threads));
  }
  const Kernels& kernels = kernels_for(stats.isa);
  validate(scene);
  const Frame frame = frame_for(scene, options.crop);
  const std::unique_ptr<TileSink> denoiser =
      scene.image.denoise ? new_denoiser(scene, stats.threads, options.cancel, sink) : nullptr;
  TileSink& first_sink = denoiser ? *denoiser : sink;
  first_sink.begin(frame);

  run_on_threads(stats.threads, [&] {
    const auto start = Clock::now();
    Stage stage(scene, kernels.lanes);
    const auto prepared = kernels.prepare(stage);
    stats.prepare_seconds = seconds_since(start);
    render_tiles(*prepared, frame, with_overscan(scene.image), first_sink, options, stats);
    stats.render_seconds = seconds_since(start) - stats.prepare_seconds;
  });
  return stats;
}

Picture render_to_memory(const Scene& scene, const RenderOptions& options) {
  Picture picture;
  MemorySink sink(picture);
  picture.stats = render(scene, sink, options);
  return picture;
}

}  // namespace octaray
