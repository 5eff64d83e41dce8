// bench_replay SCENE OUTPUT [PATH=VALUE]...: renders for real, recording how long each tile and each serial
// stage takes, then replays those times on more workers than the machine has. Memory bandwidth and caches
// are not modelled.

#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <mutex>
#include <numeric>
#include <queue>

#include "output/file_sink.h"
#include "output/tile_log.h"
#include "parallel/stopwatch.h"
#include "session/renderer.h"

namespace octaray {
namespace {

constexpr int band_height = 64;

struct Recording {
  double before = 0;         ///< The serial part of all that comes before the first tile.
  double shared_before = 0;  ///< The rest of that, on one thread.
  double after = 0;          ///< Closing and syncing the file.
  std::vector<double> tiles;
  std::vector<int> band_of_tile;
  double per_band = 0;  ///< Compressing and writing one band, counted as serial.
};

class Recorder final : public TileSink, public TileStore {
 public:
  Recorder(const Recipe& recipe, TileSink& files, Recording& recording)
      : planes_(recipe.planes()), files_(files), recording_(recording) {
    const TileGrid grid = recipe.grid();
    recording.tiles.resize(grid.size());
    for (std::size_t i = 0; i < grid.size(); ++i)
      recording.band_of_tile.push_back((grid[i].y - grid[0].y) / band_height);
  }

  void save(std::size_t index, const Tile& tile, double seconds) override {
    const Stopwatch packing;
    TileLog::pack(index, tile, planes_, seconds);
    recording_.tiles[index] = seconds + packing.seconds();
  }

  /// Encoding the tile is counted with the band, which errs on the slow side.
  void write(const Tile& tile) override {
    const Stopwatch writing;
    files_.write(tile);
    const std::scoped_lock lock(mutex_);
    recording_.per_band += writing.seconds() / (recording_.band_of_tile.back() + 1);
  }

 private:
  int planes_;
  TileSink& files_;
  Recording& recording_;
  std::mutex mutex_;
};

/// Proxies, and what the pilot learns, are made by the first tile that needs them.
void render_middle(Renderer& renderer, const RenderOptions& options) {
  const auto [width, height] = renderer.scene().image.size;
  renderer.run(block_side, options, [&](Crew& crew) {
    crew.worker().expose(*crew.worker().new_film(), {width / 2, height / 2, block_side, block_side}, 0, 1);
  });
}

/// By Amdahl's law, from the best times on one thread and on two. Loading counts as serial.
void record_start(const std::function<Scene()>& load, Recording& recording) {
  constexpr int runs = 3;
  std::array<double, 2> best{infinity, infinity};
  double loading = infinity;
  for (int run = 0; run < 2 * runs; ++run) {
    const Stopwatch clock;
    const Scene scene = load();
    const double loaded = clock.seconds();
    Renderer renderer(scene);
    render_middle(renderer, {.threads = 1 + run % 2});
    loading = std::min(loading, loaded);
    best[run % 2] = std::min(best[run % 2], clock.seconds() - loaded);
  }
  const double serial = std::clamp(2 * best[1] - best[0], 0.0, best[0]);
  recording.before = loading + serial;
  recording.shared_before = best[0] - serial;
}

Recording record(const std::vector<std::string>& words) {
  std::vector<Override> overrides;
  for (std::size_t i = 3; i < words.size(); ++i)
    overrides.push_back({words[i].substr(0, words[i].find('=')), words[i].substr(words[i].find('=') + 1)});
  const auto load = [&] { return load_scene(words.at(1), overrides); };
  Recording recording;
  record_start(load, recording);
  const Scene scene = load();
  Renderer renderer(scene);
  render_middle(renderer, {});
  const Recipe recipe = Recipe::of(renderer.prepare({}), 0, {});
  FileSink files(recipe, {words.at(2)}, {});
  Recorder recorder(recipe, files.input(), recording);
  renderer.render(recipe.frame, recorder, recorder, {});
  const Stopwatch closing;
  files.commit();
  recording.after = closing.seconds();
  return recording;
}

/// The first free worker takes the next tile. Bands are written one at a time, in order, by the worker that
/// takes their last tile.
double replay(const Recording& recording, std::size_t workers) {
  std::priority_queue<double, std::vector<double>, std::greater<>> free_at(
      std::greater<>(),
      std::vector(workers, recording.before + recording.shared_before / static_cast<double>(workers)));
  double all_rendered = 0;
  double all_written = 0;
  for (std::size_t i = 0; i < recording.tiles.size(); ++i) {
    double end = free_at.top() + recording.tiles[i];
    free_at.pop();
    all_rendered = std::max(all_rendered, end);
    if (i + 1 == recording.tiles.size() || recording.band_of_tile[i + 1] != recording.band_of_tile[i]) {
      all_written = std::max(all_written, all_rendered) + recording.per_band;
      end += recording.per_band;
    }
    free_at.push(end);
  }
  return all_written + recording.after;
}

}  // namespace
}  // namespace octaray

int main(int count, char** words) try {
  const octaray::Recording recording = octaray::record({words, words + count});
  fmt::print(
      "{} tiles, {:.1f} s in all, and {:.3f} s shared before; serial: {:.3f} s before, {:.4f} s for each "
      "band, {:.3f} s after\n",
      recording.tiles.size(), std::accumulate(recording.tiles.begin(), recording.tiles.end(), 0.0),
      recording.shared_before, recording.before, recording.per_band, recording.after);
  for (std::size_t workers = 16; workers <= 256; workers *= 2) {
    const double seconds = replay(recording, workers);
    fmt::print("{:3} workers, simulated: {:6.2f} s, efficiency {:.1f}%\n", workers, seconds,
               100 * replay(recording, 1) / seconds / static_cast<double>(workers));
  }
} catch (const std::exception& error) {
  std::cerr << "usage: bench_replay SCENE OUTPUT [PATH=VALUE]...\n" << error.what() << '\n';
  return 1;
}
