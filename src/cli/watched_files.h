#pragma once

#include <sys/types.h>

#include <filesystem>
#include <map>
#include <tuple>

#include "octaray/scene.h"

namespace octaray::cli {

/// Polls by name, so that it works on network disks and with editors that replace a file.
class WatchedFiles {
 public:
  /// Returns whether any is new.
  bool add(const std::vector<std::filesystem::path>& files);
  /// Since the last call.
  bool has_changed();
  /// A save can take several writes.
  void wait_until_still();

 private:
  using Stamp = std::tuple<ino_t, off_t, time_t, long>;

  static Stamp stamp_of(const std::filesystem::path& file);

  std::map<std::filesystem::path, Stamp> stamps_;
};

/// Loads a scene, and watches all the files that it names, even if that fails.
std::pair<SceneFile, Scene> load_watched(const std::filesystem::path& path,
                                         const std::vector<Override>& overrides, std::optional<int> frame,
                                         WatchedFiles& watched);

}  // namespace octaray::cli
