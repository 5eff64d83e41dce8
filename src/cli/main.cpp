#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <new>

#include "cli/arguments.h"
#include "cli/bench.h"
#include "cli/progress_bar.h"

namespace octaray::cli {
namespace {

std::atomic<bool> stop_requested = false;
std::atomic<bool> has_files_open = false;

/// While files are open the render is asked to stop, so that it can clean up. A second signal is not kept
/// waiting.
extern "C" void on_interrupt(int /*signal*/) {
  if (stop_requested.exchange(true) || !has_files_open) _exit(interrupted);
}

void print_summary(const Arguments& arguments, const Scene& scene, const RenderStats& stats) {
  std::vector<std::string> names;
  names.reserve(arguments.outputs.size());
  for (const auto& output : arguments.outputs) names.push_back(output.string());
  const Rect window = arguments.options.crop.value_or(Rect{0, 0, scene.image.size.x, scene.image.size.y});
  fmt::print(stderr, "{}: {}x{}, {}{} spp, {} ({:.1f} M rays/s, {}, {} thread{}){}\n", fmt::join(names, ", "),
             window.width, window.height, scene.image.noise_threshold ? "up to " : "", scene.image.samples,
             format_duration(stats.prepare_seconds + stats.render_seconds),
             static_cast<double>(stats.rays) / stats.render_seconds / 1e6, name_of(stats.isa), stats.threads,
             stats.threads == 1 ? "" : "s",
             stats.out_of_steps > 0 ? fmt::format(", {} rays ran out of steps", stats.out_of_steps) : "");
}

RenderStats render_with_progress(const Arguments& arguments, const Scene& scene) {
  ProgressBar bar;
  RenderOptions options = arguments.options;
  options.cancel = &stop_requested;
  if (!arguments.quiet && ProgressBar::can_draw())
    options.on_progress = [&](double fraction) { bar.show(fraction); };
  has_files_open = true;
  return render_to_files(scene, arguments.outputs, options);
}

void run(const Arguments& arguments) {
  if (arguments.command == Arguments::Command::bench) return bench(arguments);
  const Scene scene = load_scene(arguments.scene, arguments.overrides);
  if (arguments.command == Arguments::Command::check) {
    check(scene);
    if (!arguments.quiet) fmt::print(stderr, "{}: OK\n", arguments.scene.string());
    return;
  }
  const RenderStats stats = render_with_progress(arguments, scene);
  if (!arguments.quiet) print_summary(arguments, scene, stats);
}

ExitStatus report(const char* prefix, const char* message, ExitStatus status) {
  std::fprintf(stderr, "%s%s\n", prefix, message);
  return status;
}

}  // namespace
}  // namespace octaray::cli

int main(int count, char** words) {
  using namespace octaray::cli;
  std::signal(SIGINT, on_interrupt);
  std::signal(SIGTERM, on_interrupt);
  // A file size limit then fails a write, as a full disk does.
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    const auto parsed = parse_arguments(count, words);
    if (const auto* status = std::get_if<ExitStatus>(&parsed)) return *status;
    run(std::get<Arguments>(parsed));
    return done;
  } catch (const octaray::Cancelled& error) {
    return report("octaray: ", error.what(), interrupted);
  } catch (const octaray::SceneError& error) {
    return report("", error.what(), failure);
  } catch (const std::bad_alloc&) {
    return report("octaray: ", "out of memory", failure);
  } catch (const std::exception& error) {
    return report("octaray: ", error.what(), failure);
  }
}
