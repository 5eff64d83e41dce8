#pragma once

#include <cstdint>
#include <filesystem>
#include <mutex>
#include <optional>
#include <unordered_map>
#include <vector>

#include "output/recipe.h"

namespace octaray {

/// The format of checkpoints and shards: a recipe, then tiles in any order, each with a checksum. It is only
/// ever appended to, so a crash can damage nothing but its end. docs/big-renders.md has the layout.
class TileLog {
 public:
  static constexpr int format_version = 1;
  enum class Access { read, append };

  /// To append, it makes the file if there is none, and takes a lock on it. Throws `Error`.
  TileLog(std::filesystem::path path, Access access);
  ~TileLog();
  TileLog(const TileLog&) = delete;
  TileLog& operator=(const TileLog&) = delete;

  /// Whether another process is appending to it, in which case nothing has been read.
  [[nodiscard]] bool is_busy() const { return busy_; }
  /// Empty if there is none that can be read, and `problem` then says why.
  [[nodiscard]] const std::optional<Recipe>& recipe() const { return recipe_; }
  [[nodiscard]] const std::string& problem() const { return problem_; }
  /// Whether it ends before its first tile could begin.
  [[nodiscard]] bool is_blank() const { return blank_; }
  /// The time that its tiles took to render.
  [[nodiscard]] double work_seconds() const { return work_seconds_; }
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] bool has(std::size_t index) const { return places_.contains(index); }

  /// Of the tiles that were there when it was opened. Nothing if the tile is missing or damaged.
  std::optional<Tile> load(std::size_t index, const Rect& area, std::vector<float>& values) const;

  /// Empties the file, and starts it with a recipe.
  void restart(const Recipe& recipe);
  /// The bytes that stand for a tile.
  static std::vector<char> pack(std::size_t index, const Tile& tile, int planes, double seconds);
  /// Safe from many threads.
  void append(const std::vector<char>& record);
  void sync() const;
  void rename_to(const std::filesystem::path& path);

 private:
  struct Place {
    std::int64_t offset;
    std::uint32_t size;
    std::uint64_t checksum;
  };

  void require(bool succeeded) const;
  bool read(void* bytes, std::size_t size, std::int64_t offset) const;
  void read_recipe(std::int64_t file_size);
  void find_tiles(std::int64_t file_size);

  std::filesystem::path path_;
  Access access_;
  int descriptor_ = -1;
  bool busy_ = false;
  bool blank_ = false;
  std::optional<Recipe> recipe_;
  std::string problem_;
  double work_seconds_ = 0;
  std::unordered_map<std::size_t, Place> places_;
  std::mutex appending_;
  std::int64_t end_ = 0;
  bool may_be_torn_ = true;
};

}  // namespace octaray
