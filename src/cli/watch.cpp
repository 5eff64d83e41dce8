#include "cli/watch.h"

#include <fmt/format.h>
#include <sys/stat.h>

#include <cmath>
#include <map>
#include <thread>
#include <utility>

#include "cli/interrupt.h"
#include "cli/write_files.h"

namespace octaray::cli {
namespace {

constexpr double preview_pixels = 960 * 540;
constexpr int preview_samples = 4;
constexpr std::chrono::milliseconds polling_pause(40);

/// Polls by name, so that it works on network disks and with editors that replace a file.
class Watched {
 public:
  /// Returns whether any is new.
  bool add(const std::vector<std::filesystem::path>& files) {
    const std::size_t before = stamps_.size();
    for (const auto& file : files) stamps_.try_emplace(file, stamp_of(file));
    return stamps_.size() > before;
  }

  /// Since the last call.
  bool has_changed() {
    bool changed = false;
    for (auto& [file, stamp] : stamps_) {
      const Stamp now = stamp_of(file);
      changed = std::exchange(stamp, now) != now || changed;
    }
    return changed;
  }

 private:
  using Stamp = std::tuple<ino_t, off_t, time_t, long>;

  static Stamp stamp_of(const std::filesystem::path& file) {
    struct stat status{};
    ::stat(file.c_str(), &status);
    return {status.st_ino, status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
  }

  std::map<std::filesystem::path, Stamp> stamps_;
};

/// What the command line asks for stays.
Scene as_preview(Scene scene, const Arguments& arguments) {
  const auto is_given = [&](const std::string& path) {
    return std::ranges::count(arguments.overrides, path, &Override::path) > 0;
  };
  auto& [width, height] = scene.image.size;
  const double scale = std::sqrt(preview_pixels / width / height);
  if (scale < 1 && !is_given("image.size") && !arguments.options.crop) {
    for (int* side : {&width, &height}) *side = std::max(1, static_cast<int>(std::lround(*side * scale)));
  }
  if (!is_given("image.samples")) scene.image.samples = std::min(scene.image.samples, preview_samples);
  return scene;
}

/// A file's stamp must be older than what was read from it, so a file that turns up means loading again.
Scene load_watched(const Arguments& arguments, Watched& watched) {
  while (true) {
    SceneFile file(arguments.scene, arguments.overrides);
    try {
      Scene scene = file.at_frame();
      if (!watched.add(file.named_files())) return scene;
    } catch (const Error&) {
      if (!watched.add(file.named_files())) throw;
    }
  }
}

}  // namespace

void watch(Arguments arguments) {
  std::atomic<bool> is_stale = false;
  arguments.options.cancel = &is_stale;
  arguments.options.keeps_checkpoint = false;
  Session session{Scene()};
  Watched watched;
  watched.add({arguments.scene});
  if (!arguments.quiet) fmt::print(stderr, "octaray: watching {}; Ctrl-C stops\n", arguments.scene.string());
  while (!stop_requested) {
    is_stale = false;
    std::jthread monitor;
    const auto wait_for_change = [&] {
      while (!stop_requested && !watched.has_changed()) std::this_thread::sleep_for(polling_pause);
      is_stale = true;
    };
    try {
      session.update(as_preview(load_watched(arguments, watched), arguments));
      monitor = std::jthread(wait_for_change);
      render_frame(arguments, session);
    } catch (const std::exception&) {
      if (!is_stale) report_failure();
    }
    monitor.joinable() ? monitor.join() : wait_for_change();
    // A save can take several writes.
    do std::this_thread::sleep_for(polling_pause);
    while (!stop_requested && watched.has_changed());
  }
  throw Cancelled();
}

}  // namespace octaray::cli
