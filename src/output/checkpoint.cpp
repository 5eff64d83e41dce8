#include "output/checkpoint.h"

#include <fmt/format.h>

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

}  // namespace

Checkpoint::Checkpoint(const fs::path& output, Recipe recipe, const FileOptions& options)
    : output_(output), path_(path_for(output)), recipe_(std::move(recipe)), options_(options) {
  std::error_code missing;
  if (options.shard || fs::exists(path_, missing) || fs::exists(spare_path(recipe_), missing)) {
    open();
    resumes_ = log_.has_value();
  }
}

void Checkpoint::notify(const std::string& message) const {
  if (options_.on_notice) options_.on_notice(message);
}

/// Where a render's checkpoint is when the usual name belongs to another.
fs::path Checkpoint::spare_path(const Recipe& recipe) const {
  const std::uint64_t job = digest(
      fmt::format("{} {}/{}", recipe.isa, recipe.shard.index, recipe.shard.count), recipe.picture_digest());
  return fmt::format("{}-{:08x}", path_.string(), job >> 32);
}

bool Checkpoint::fits(const TileLog& log) const {
  const bool same_files = log.recipe() && log.recipe()->file_digest() == recipe_.file_digest();
  return log.recipe() && log.recipe()->difference_from(recipe_).empty() && (same_files || !options_.shard) &&
         log.recipe()->shard.index == recipe_.shard.index;
}

void Checkpoint::open() {
  is_open_ = true;
  recipe_.build = build_digest();
  const fs::path spare = spare_path(recipe_);
  log_.emplace(fs::exists(spare) ? spare : path_, TileLog::Access::append);
  if (log_->is_busy() && log_->path() == path_) log_.emplace(spare, TileLog::Access::append);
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
  fs::path aside = other ? spare_path(*other) : path;
  while (aside == spare_path(recipe_) || fs::exists(aside)) aside += ".old";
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
    const std::lock_guard lock(opening_);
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
