#include "output/checkpoint.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "math/digest.h"

namespace octaray {
namespace {

namespace fs = std::filesystem;

constexpr double seconds_before_opening = 1;
constexpr std::size_t most_early_bytes = std::size_t{32} << 20;
constexpr double seconds_between_syncs = 2;
/// A tile that renders faster than this would take longer to store and read back than to render again.
constexpr double seconds_to_store_a_value = 5e-9;
/// Less work than this is not worth leaving a file behind for.
constexpr double seconds_worth_keeping = 60;

/// Where a render's checkpoint is when the usual name belongs to another. Builds of one render share the
/// first name, which every release works out alike, and the second tells them and the settings of shards
/// apart.
std::array<fs::path, 2> spare_paths(const fs::path& usual, const Recipe& recipe) {
  const std::uint64_t job = digest(
      fmt::format("{} {}/{}", recipe.isa, recipe.shard.index, recipe.shard.count), recipe.picture_digest());
  const std::uint64_t variant =
      digest(std::array{recipe.build, recipe.shard.count > 1 ? recipe.file_digest() : 0});
  const std::string shared = fmt::format("{}-{:08x}", usual.string(), job >> 32);
  return {shared, fmt::format("{}-{:08x}", shared, variant >> 32)};
}

bool is_there(const fs::path& path) {
  std::error_code unreachable;
  return fs::exists(path, unreachable);
}

}  // namespace

bool Checkpoint::exists(const fs::path& output, Recipe recipe) {
  recipe.build = build_digest();
  return is_there(path_for(output)) || std::ranges::any_of(spare_paths(path_for(output), recipe), is_there);
}

Checkpoint::Checkpoint(const fs::path& output, Recipe recipe, const FileOptions& options)
    : output_(output), path_(path_for(output)), recipe_(std::move(recipe)), options_(options) {
  recipe_.build = build_digest();
  if (options.shard || exists(output, recipe_)) {
    open();
    resumes_ = log_.has_value();
  }
}

void Checkpoint::notify(const std::string& message) const {
  if (options_.on_notice) options_.on_notice(message);
}

bool Checkpoint::fits(const TileLog& log) const {
  if (!log.recipe()) return false;
  return options_.shard ? log.recipe()->is_same_shard(recipe_)
                        : log.recipe()->difference_from(recipe_).empty();
}

void Checkpoint::open() {
  is_open_ = true;
  const auto [shared, own] = spare_paths(path_, recipe_);
  // Of those that fit and that no other render holds, it goes on from the one that has the most work.
  std::optional<fs::path> best;
  double most_work = -1;
  for (const fs::path& path : {path_, shared, own}) {
    if (!is_there(path)) continue;
    const TileLog log(path, TileLog::Access::append);
    if (!fits(log) || log.work_seconds() <= most_work) continue;
    best = path;
    most_work = log.work_seconds();
  }
  log_.emplace(best.value_or(path_), TileLog::Access::append);
  if (log_->is_busy()) log_.emplace(own, TileLog::Access::append);
  if (!log_->is_busy() && !fits(*log_) && !log_->is_blank()) make_way();
  if (log_->is_busy()) {
    if (options_.shard)
      throw Error(fmt::format("cannot write '{}': other renders are writing it", output_.string()));
    notify(fmt::format("other renders are writing '{}', so this one keeps no checkpoint", output_.string()));
    log_.reset();
  } else if (!fits(*log_)) {
    log_->restart(recipe_);
  }
}

/// Sets a checkpoint that is of no use to this render aside, where its own render would find it.
void Checkpoint::make_way() {
  const fs::path path = log_->path();
  const std::optional<Recipe>& other = log_->recipe();
  const std::string difference = other ? other->difference_from(recipe_) : "";
  const std::string cause =
      other ? "was made from " + (difference.empty() ? "another shard or setting" : difference)
            : log_->problem();
  if (other && log_->work_seconds() < seconds_worth_keeping) {
    return notify(fmt::format("the checkpoint '{}' {}: dropping its {:.0f} s of work", path.string(), cause,
                              log_->work_seconds()));
  }
  const auto [shared, own] = other ? spare_paths(path_, *other) : std::array{path, path};
  fs::path aside = is_there(shared) ? own : shared;
  while (is_there(aside)) aside += ".old";
  log_->rename_to(aside);
  notify(fmt::format("the checkpoint '{}' {}: it is kept as '{}'", path.string(), cause, aside.string()));
  log_.emplace(path, TileLog::Access::append);
}

std::optional<Tile> Checkpoint::load(std::size_t index, const Rect& area, std::vector<float>& values) {
  return resumes_ ? log_->load(index, area, values) : std::nullopt;
}

void Checkpoint::save(std::size_t index, const Tile& tile, double seconds) {
  if (!options_.shard &&
      seconds < seconds_to_store_a_value * tile.area.width * tile.area.height * recipe_.planes())
    return;
  std::vector<char> records = TileLog::pack(index, tile, recipe_.planes(), seconds);
  {
    const std::scoped_lock lock(opening_);
    if (!is_open_) {
      early_tiles_.insert(early_tiles_.end(), records.begin(), records.end());
      if (clock_.seconds() < seconds_before_opening && early_tiles_.size() < most_early_bytes) return;
      records = std::exchange(early_tiles_, {});
      open();
    }
  }
  if (!log_) return;
  log_->append(records);
  // What is written survives the process; this makes it survive the machine.
  double due = next_sync_;
  if (clock_.seconds() > due &&
      next_sync_.compare_exchange_strong(due, clock_.seconds() + seconds_between_syncs))
    log_->sync();
}

void Checkpoint::finish() {
  if (!log_) return;
  if (options_.shard) {
    log_->sync();
    log_->rename_to(output_);
  } else {
    std::error_code already_gone;
    fs::remove(log_->path(), already_gone);
  }
}

}  // namespace octaray
