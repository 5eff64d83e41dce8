#pragma once

#include <atomic>
#include <filesystem>
#include <mutex>
#include <optional>

#include "output/tile_log.h"
#include "parallel/stopwatch.h"
#include "session/tile_store.h"

namespace octaray {

/// Keeps a render's finished tiles in a file beside its output. A short render never makes the file.
class Checkpoint final : public TileStore {
 public:
  /// A shard is a checkpoint that holds every tile of its share, and ends by taking the output's name.
  Checkpoint(const std::filesystem::path& output, Recipe recipe, const FileOptions& options);

  static std::filesystem::path path_for(const std::filesystem::path& output) {
    return output.string() + ".checkpoint";
  }

  /// Whether there is one beside the output that a render of this recipe would look at.
  static bool exists(const std::filesystem::path& output, Recipe recipe);

  [[nodiscard]] bool wants(std::size_t index) const override {
    return recipe_.shard_of(index) == recipe_.shard.index;
  }
  std::optional<Tile> load(std::size_t index, const Rect& area, std::vector<float>& values) override;
  void save(std::size_t index, const Tile& tile, double seconds) override;

  /// Once the render is complete: a shard takes its name, and any other checkpoint is removed.
  void finish();

 private:
  void open();
  [[nodiscard]] bool fits(const TileLog& log) const;
  void make_way();
  void notify(const std::string& message) const;

  std::filesystem::path output_;
  std::filesystem::path path_;
  Recipe recipe_;
  const FileOptions& options_;
  Stopwatch clock_;
  std::optional<TileLog> log_;
  bool resumes_ = false;  ///< Set before any thread starts.

  std::mutex opening_;
  bool is_open_ = false;
  std::vector<char> early_tiles_;
  std::atomic<double> next_sync_ = 0;
};

}  // namespace octaray
