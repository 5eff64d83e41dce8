#include "octaray/render.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <mutex>

#include "parallel/parallel.h"
#include "ray/limits.h"
#include "render/kernels.h"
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

Frame frame_for(const ImageSettings& image, const std::optional<Rect>& crop) {
  const Rect whole{0, 0, image.size.x, image.size.y};
  const Rect window = crop.value_or(whole);
  if (window.x < 0 || window.y < 0 || window.width < 1 || window.height < 1 ||
      window.width > whole.width - window.x || window.height > whole.height - window.y) {
    throw Error(fmt::format("the crop {},{},{},{} is not inside the {}x{} image", window.x, window.y,
                            window.width, window.height, whole.width, whole.height));
  }
  return {image.size, window, tile_size_for(image), {"R", "G", "B", "A"}};
}

/// The tiles that touch the window, in reading order.
class TileGrid {
 public:
  explicit TileGrid(const Frame& frame)
      : frame_(frame),
        first_{frame.window.x / frame.tile_size, frame.window.y / frame.tile_size},
        across_(static_cast<std::size_t>((frame.window.right() - 1) / frame.tile_size - first_.x + 1)),
        down_(static_cast<std::size_t>((frame.window.bottom() - 1) / frame.tile_size - first_.y + 1)) {}

  [[nodiscard]] std::size_t size() const { return across_ * down_; }
  [[nodiscard]] Rect operator[](std::size_t index) const {
    const int side = frame_.tile_size;
    const Rect square{(first_.x + static_cast<int>(index % across_)) * side,
                      (first_.y + static_cast<int>(index / across_)) * side, side, side};
    return square.overlap({0, 0, frame_.size.x, frame_.size.y});
  }

 private:
  const Frame& frame_;
  Vec2<int> first_;
  std::size_t across_;
  std::size_t down_;
};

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

void render_tiles(const PreparedScene& prepared, const Frame& frame, TileSink& sink,
                  const RenderOptions& options, RenderStats& stats) {
  static const std::atomic<bool> never{false};
  const TileGrid grid(frame);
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
    const std::size_t channels = picture_.frame.channels.size();
    for (int y = area.y; y < area.bottom(); ++y) {
      for (std::size_t channel = 0; channel < channels; ++channel) {
        const float* from = tile.at(area.x, y, static_cast<int>(channel));
        float* to = &picture_.values[picture_.offset(area.x, y) + channel];
        for (std::size_t x = 0; x < static_cast<std::size_t>(area.width); ++x) to[x * channels] = from[x];
      }
    }
  }

 private:
  Picture& picture_;
};

}  // namespace

void check(const Scene& scene) {
  validate(scene);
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
  const Frame frame = frame_for(scene.image, options.crop);
  sink.begin(frame);

  run_on_threads(stats.threads, [&] {
    const auto start = Clock::now();
    Stage stage(scene, kernels.lanes);
    const auto prepared = kernels.prepare(stage);
    stats.prepare_seconds = seconds_since(start);
    render_tiles(*prepared, frame, sink, options, stats);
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
