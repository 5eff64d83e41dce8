#include "cli/watch.h"

#include <fmt/format.h>

#include <algorithm>
#include <thread>

#include "cli/interrupt.h"
#include "cli/preview_size.h"
#include "cli/watched_files.h"
#include "cli/write_files.h"

namespace octaray::cli {
namespace {

constexpr double preview_pixels = 960 * 540;
constexpr int preview_samples = 4;
constexpr std::chrono::milliseconds polling_pause(40);

/// What the command line asks for stays.
Scene as_preview(Scene scene, const Arguments& arguments) {
  const auto is_given = [&](const std::string& path) {
    return std::ranges::count(arguments.overrides, path, &Override::path) > 0;
  };
  if (!is_given("image.size") && !arguments.options.crop) scene = shrunk_to(preview_pixels, std::move(scene));
  if (!is_given("image.samples")) scene.image.samples = std::min(scene.image.samples, preview_samples);
  return scene;
}

}  // namespace

void watch(Arguments arguments) {
  std::atomic<bool> is_stale = false;
  arguments.options.cancel = &is_stale;
  arguments.options.keeps_checkpoint = false;
  Session session{Scene()};
  WatchedFiles watched;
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
      session.update(
          as_preview(load_watched(arguments.scene, arguments.overrides, {}, watched).second, arguments));
      monitor = std::jthread(wait_for_change);
      render_frame(arguments, session);
    } catch (const std::exception&) {
      if (!is_stale) report_failure();
    }
    monitor.joinable() ? monitor.join() : wait_for_change();
    watched.wait_until_still();
  }
  throw Cancelled();
}

}  // namespace octaray::cli
