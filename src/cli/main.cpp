#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/resource.h>
#include <sys/time.h>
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

/// While files are open the render is asked to stop, so that it can clean up. Checkpoints and outputs are
/// safe at any moment, so neither a second signal nor the timer is kept waiting.
extern "C" void on_interrupt(int /*signal*/) {
  if (stop_requested.exchange(true) || !has_files_open) _exit(interrupted);
  const itimerval soon{{}, {0, 700'000}};
  setitimer(ITIMER_REAL, &soon, nullptr);
}

std::string listed(const std::vector<std::filesystem::path>& files) {
  return fmt::format("{}", fmt::join(std::vector<std::string>(files.begin(), files.end()), ", "));
}

std::string summary(const Scene& scene, const RenderOptions& options, const RenderStats& stats) {
  if (stats.skipped) return "already complete";
  const Rect window = options.crop.value_or(Rect{0, 0, scene.image.size.x, scene.image.size.y});
  std::string line =
      fmt::format("{}x{}, {}{} spp, {} ({:.1f} M {}/s, {}, {} thread{})", window.width, window.height,
                  scene.image.noise_threshold ? "up to " : "", scene.image.samples,
                  format_duration(stats.compile_seconds + stats.prepare_seconds + stats.render_seconds),
 static_cast<double>(scene.shader ? stats.samples : stats.rays) / stats.render_seconds / 1e6, scene.shader ? "samples" : "rays", name_of(stats.isa),
                  stats.threads, stats.threads == 1 ? "" : "s");
  if (stats.resumed_tiles > 0)
    line += fmt::format(", resumed {} of {} tiles", stats.resumed_tiles, stats.tiles);
  if (stats.out_of_steps > 0) line += fmt::format(", {} rays ran out of steps", stats.out_of_steps);
  return line;
}

/// Runs `write(options)` with a progress bar and a way to interrupt it, then prints the summary that it
/// returns.
template <class Options>
void write_files(const Arguments& arguments, const std::vector<std::filesystem::path>& files, Options options,
                 auto write) {
  std::string line;
  {
    ProgressBar bar;
    options.cancel = &stop_requested;
    if (!arguments.quiet && ProgressBar::can_draw())
      options.on_progress = [&](double fraction) { bar.show(fraction); };
    has_files_open = true;
    line = write(options);
    has_files_open = false;
  }
  if (!arguments.quiet) fmt::print(stderr, "{}: {}\n", listed(files), line);
  if (stop_requested) throw Cancelled();
}

void render_frame(const Arguments& arguments, SceneFile& file, std::optional<int> frame) {
  const Scene scene = file.at_frame(frame);
  std::vector<std::filesystem::path> outputs = arguments.outputs;
  for (auto& output : outputs) {
    if (frame || output.filename().string().find("##") != std::string::npos)
      output = with_frame_number(output, scene.image.frame);
  }
  write_files(arguments, outputs, arguments.options, [&](FileOptions& options) {
    options.skip_if_complete = frame.has_value();
    options.on_notice = [](const std::string& notice) { fmt::print(stderr, "octaray: {}\n", notice); };
    return summary(scene, options, render_to_files(scene, outputs, options));
  });
}

void merge_parts(const Arguments& arguments) {
  // Every part is open at once, which can be more than the usual soft limit allows.
  rlimit open_files{};
  getrlimit(RLIMIT_NOFILE, &open_files);
  open_files.rlim_cur = open_files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &open_files);
  write_files(arguments, arguments.outputs, MergeOptions{arguments.options, arguments.partial},
              [&](const MergeOptions& options) {
                merge(arguments.parts, arguments.outputs, options);
                return fmt::format("merged from {} file{}", arguments.parts.size(),
                                   arguments.parts.size() == 1 ? "" : "s");
              });
}

void run(const Arguments& arguments) {
  if (arguments.command == Arguments::Command::bench) return bench(arguments);
  if (arguments.command == Arguments::Command::merge) return merge_parts(arguments);
  SceneFile file(arguments.scene, arguments.overrides);
  if (arguments.command == Arguments::Command::check) {
    check(file.at_frame());
    if (!arguments.quiet) fmt::print(stderr, "{}: OK\n", arguments.scene.string());
    return;
  }
  if (arguments.frames.empty()) render_frame(arguments, file, std::nullopt);
  for (const int frame : arguments.frames) render_frame(arguments, file, frame);
}

ExitStatus report(const char* prefix, const char* message, ExitStatus status) {
  std::fprintf(stderr, "%s%s\n", prefix, message);
  return status;
}

}  // namespace
}  // namespace octaray::cli

int main(int count, char** words) {
  using namespace octaray::cli;
  for (const int signal : {SIGINT, SIGTERM, SIGALRM}) std::signal(signal, on_interrupt);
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
