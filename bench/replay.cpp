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
  double before = 0;  ///< Loading and preparing, counted as serial.
  double after = 0;   ///< Closing and syncing the file.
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

Recording record(const std::vector<std::string>& words) {
  const Stopwatch loading;
  std::vector<Override> overrides;
  for (std::size_t i = 3; i < words.size(); ++i)
    overrides.push_back({words[i].substr(0, words[i].find('=')), words[i].substr(words[i].find('=') + 1)});
  const Scene scene = load_scene(words.at(1), overrides);
  Renderer renderer(scene);
  const Recipe recipe = Recipe::of(renderer.prepare({}), 0, {});
  FileSink files(recipe, {words.at(2)}, {});
  Recording recording;
  recording.before = loading.seconds();
  Recorder recorder(recipe, files.input(), recording);
  const RenderStats stats = renderer.render(recipe.frame, recorder, recorder, {});
  recording.before += stats.prepare_seconds * stats.threads;
  const Stopwatch closing;
  files.commit();
  recording.after = closing.seconds();
  return recording;
}

/// The first free worker takes the next tile. Bands are written one at a time, in order, by the worker that
/// takes their last tile.
double replay(const Recording& recording, std::size_t workers) {
  std::priority_queue<double, std::vector<double>, std::greater<>> free_at(
      std::greater<>(), std::vector(workers, recording.before));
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
  fmt::print("{} tiles, {:.1f} s in all; serial: {:.3f} s before, {:.4f} s for each band, {:.3f} s after\n",
             recording.tiles.size(), std::accumulate(recording.tiles.begin(), recording.tiles.end(), 0.0),
             recording.before, recording.per_band, recording.after);
  for (std::size_t workers = 16; workers <= 256; workers *= 2) {
    const double seconds = replay(recording, workers);
    fmt::print("{:3} workers, simulated: {:6.2f} s, efficiency {:.1f}%\n", workers, seconds,
               100 * replay(recording, 1) / seconds / static_cast<double>(workers));
  }
} catch (const std::exception& error) {
  std::cerr << "usage: bench_replay SCENE OUTPUT [PATH=VALUE]...\n" << error.what() << '\n';
  return 1;
}
