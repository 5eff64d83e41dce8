#include "session/scheduler.h"

#include <fmt/format.h>

#include <atomic>
#include <mutex>

#include "film/film_layout.h"
#include "geometry/limits.h"
#include "math/vector.h"
#include "parallel/parallel.h"

namespace octaray {
namespace {

/// Smaller tiles spread the work over more threads, as long as each is still worth a task. The number of
/// threads has no say, since the pixels must not depend on it.
int tile_size_for(const Scene& scene) {
  const ImageSettings& image = scene.image;
  // Each of a shutter's instants needs waves of its own.
  constexpr int usual_instants = 16;
  const int samples = scene.camera.shutter > 0
                          ? std::max(image.samples / usual_instants, std::min(image.samples, 4))
                          : image.samples;
  constexpr double plenty_of_tiles = 8192;
  constexpr double fewest_samples = 4096;
  constexpr double most_samples = 1 << 18;
  int size = 64;
  const auto samples_in = [&](int side) { return 1.0 * side * side * samples; };
  while (size > block_side && samples_in(size / 2) >= fewest_samples &&
         (1.0 * image.size.x * image.size.y / square(size) < plenty_of_tiles ||
          samples_in(size) > most_samples)) {
    size /= 2;
  }
  return size;
}

}  // namespace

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
  Frame frame{scene.image.size, window, tile_size_for(scene)};
  for (const FilmChannel& channel : FilmLayout(scene).channels) frame.channels.push_back(channel.name);
  return frame;
}

int thread_count(const RenderOptions& options) {
  const int threads = options.threads ? *options.threads : available_cpus();
  if (threads < 1 || threads > RenderOptions::most_threads) {
    throw Error(fmt::format("the number of threads must be between 1 and {}", RenderOptions::most_threads));
  }
  return threads;
}

int slices_per_tile(const Scene& scene) {
  const ImageSettings& image = scene.image;
  constexpr int plenty_of_tasks = 4096;
  constexpr int fewest_samples = 64;
  if (image.noise_threshold || tile_size_for(scene) > block_side) return 1;
  const double tiles =
      std::ceil(1.0 * image.size.x / block_side) * std::ceil(1.0 * image.size.y / block_side);
  return std::max(1, std::min(static_cast<int>(plenty_of_tasks / tiles), image.samples / fewest_samples));
}

void run_in_order(std::size_t count, TileSink& sink, const RenderOptions& options,
                  const std::function<void(std::size_t)>& task) {
  std::atomic<std::size_t> started = 0;
  std::atomic<std::size_t> finished = 0;
  std::mutex reporting;
  parallel_for(count, [&](std::size_t /*any order*/) {
    try {
      if (options.cancel != nullptr && *options.cancel) throw Cancelled();
      // Otherwise a thread that waits, in a sink or for a tile's slices, could take on a later tile. That
      // would overwrite the pixels that the sink is reading, or wait in turn for the tile below it on the
      // stack.
      run_isolated([&] {
        task(started++);
        if (!options.on_progress) return;
        ++finished;
        if (const std::unique_lock lock(reporting, std::try_to_lock); lock)
          options.on_progress(static_cast<double>(finished) / static_cast<double>(count));
      });
    } catch (...) {
      sink.abandon();
      throw;
    }
  });
  if (options.on_progress) options.on_progress(1);
}

}  // namespace octaray
