#include <fmt/format.h>
#include <fmt/ranges.h>

#include <deque>

#include "output/file_sink.h"
#include "output/tile_log.h"
#include "parallel/parallel.h"
#include "session/scheduler.h"

namespace octaray {
namespace {

/// The parts of one frame, checked against each other.
class Parts {
 public:
  explicit Parts(const std::vector<std::filesystem::path>& paths) {
    if (paths.empty()) throw Error("no shard is named");
    for (const auto& path : paths) {
      const TileLog& log = logs_.emplace_back(path, TileLog::Access::read);
      if (!log.recipe()) refuse(log, log.problem());
      const std::string difference = log.recipe()->difference_from(recipe());
      if (!difference.empty())
        refuse(log, fmt::format("is not of the same render as '{}': it was made from {}",
                                paths.front().string(), difference));
      by_index_.resize(static_cast<std::size_t>(recipe().shard.count) + 1);
      const TileLog*& slot = by_index_[static_cast<std::size_t>(log.recipe()->shard.index)];
      if (slot != nullptr)
        refuse(log,
               fmt::format("and '{}' are both shard {}", slot->path().string(), log.recipe()->shard.index));
      slot = &log;
    }
  }

  [[nodiscard]] const Recipe& recipe() const { return *logs_.front().recipe(); }
  /// Null if that shard was not given.
  [[nodiscard]] const TileLog* holder_of(std::size_t tile) const {
    return by_index_[static_cast<std::size_t>(recipe().shard_of(tile))];
  }

  void require_all() const {
    std::vector<std::size_t> missing;
    for (std::size_t index = 1; index < by_index_.size(); ++index) {
      if (by_index_[index] == nullptr) missing.push_back(index);
    }
    if (!missing.empty())
      throw Error(fmt::format("shard {} of {} is missing", fmt::join(missing, ", "), recipe().shard.count));
    for (std::size_t tile = 0, tiles = recipe().grid().size(); tile < tiles; ++tile) {
      if (!holder_of(tile)->has(tile))
        refuse(*holder_of(tile), "is cut short or unfinished; --partial shows what there is");
    }
  }

  [[noreturn]] static void refuse(const TileLog& log, const std::string& cause) {
    throw Error(fmt::format("'{}' {}", log.path().string(), cause));
  }

 private:
  std::deque<TileLog> logs_;
  std::vector<const TileLog*> by_index_;
};

}  // namespace

void merge(const std::vector<std::filesystem::path>& parts, const std::vector<std::filesystem::path>& files,
           const MergeOptions& options) {
  const Parts shards(parts);
  refuse_to_replace(parts, files);
  Recipe recipe = shards.recipe();
  if (!options.partial) {
    shards.require_all();
    ImageFile::require_room_for_passes(files, recipe);
  }
  // A preview must never pass for the finished frame.
  if (options.partial) recipe.scene_digest = 0;
  const TileGrid grid = recipe.grid();
  const std::vector<float> blank(static_cast<std::size_t>(recipe.frame.tile_size));
  FileSink sink(recipe, files, options);
  sink.input().begin(recipe.frame);
  run_on_threads(thread_count(options), [&] {
    run_in_order(grid.size(), sink.input(), options, [&](std::size_t index) {
      std::vector<float> values;
      const TileLog* holder = shards.holder_of(index);
      const std::optional<Tile> tile =
          holder != nullptr ? holder->load(index, grid[index], values) : std::nullopt;
      if (!tile && holder != nullptr && !options.partial) Parts::refuse(*holder, "is damaged");
      sink.input().write(tile.value_or(Tile{grid[index], blank.data(), 0, 0}));
    });
  });
  sink.commit();
}

}  // namespace octaray
