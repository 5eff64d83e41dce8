#include "cli/watched_files.h"

#include <sys/stat.h>

#include <thread>
#include <utility>

#include "octaray/error.h"

namespace octaray::cli {

WatchedFiles::Stamp WatchedFiles::stamp_of(const std::filesystem::path& file) {
  struct stat status{};
  ::stat(file.c_str(), &status);
  return {status.st_ino, status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
}

bool WatchedFiles::add(const std::vector<std::filesystem::path>& files) {
  const std::size_t before = stamps_.size();
  for (const auto& file : files) stamps_.try_emplace(file, stamp_of(file));
  return stamps_.size() > before;
}

bool WatchedFiles::has_changed() {
  bool changed = false;
  for (auto& [file, stamp] : stamps_) {
    const Stamp now = stamp_of(file);
    changed = std::exchange(stamp, now) != now || changed;
  }
  return changed;
}

void WatchedFiles::wait_until_still() {
  constexpr std::chrono::milliseconds between_writes(40);
  do std::this_thread::sleep_for(between_writes);
  while (has_changed());
}

/// A file's stamp must be older than what was read from it, so a file that turns up means loading again.
std::pair<SceneFile, Scene> load_watched(const std::filesystem::path& path,
                                         const std::vector<Override>& overrides, std::optional<int> frame,
                                         WatchedFiles& watched) {
  while (true) {
    SceneFile file(path, overrides);
    try {
      Scene scene = file.at_frame(frame);
      if (!watched.add(file.named_files())) return {std::move(file), std::move(scene)};
    } catch (const Error&) {
      if (!watched.add(file.named_files())) throw;
    }
  }
}

}  // namespace octaray::cli
