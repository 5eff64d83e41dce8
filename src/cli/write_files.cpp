#include "cli/write_files.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/resource.h>

#include <iostream>
#include <new>

#include "cli/interrupt.h"
#include "cli/progress_bar.h"

namespace octaray::cli {
namespace {

std::string listed(const std::vector<std::filesystem::path>& files) {
  return fmt::format("{}", fmt::join(std::vector<std::string>(files.begin(), files.end()), ", "));
}

std::string summary(const Scene& scene, const FileOptions& options, const RenderStats& stats) {
  if (stats.skipped) return "already complete";
  if (options.dry_run) return "would be rendered";
  const Rect window = options.crop.value_or(Rect{0, 0, scene.image.size.x, scene.image.size.y});
  std::string line = fmt::format(
      "{}x{}, {}{} spp, {} ({:.1f} M {}/s, {}, {} thread{})", window.width, window.height,
      scene.image.noise_threshold ? "up to " : "", scene.image.samples,
      format_duration(stats.compile_seconds + stats.prepare_seconds + stats.render_seconds),
      static_cast<double>(scene.shader ? stats.samples : stats.rays) / stats.render_seconds / 1e6,
      scene.shader ? "samples" : "rays", name_of(stats.isa), stats.threads, stats.threads == 1 ? "" : "s");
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
    if (options.cancel == nullptr) options.cancel = &stop_requested;
    if (!arguments.quiet && ProgressBar::can_draw())
      options.on_progress = [&](double fraction) { bar.show(fraction); };
    const FilesOpen files_open;
    line = write(options);
  }
  if (!arguments.quiet) fmt::print(stderr, "{}: {}\n", listed(files), line);
  if (stop_requested) throw Cancelled();
}

}  // namespace

void print_notices(const Scene& scene) {
  for (const std::string& notice : scene.notices) fmt::print(stderr, "{}\n", notice);
}

void render_frame(const Arguments& arguments, Session& session) {
  const Scene& scene = session.scene();
  print_notices(scene);
  const bool is_sequence = !arguments.frames.empty();
  std::vector<std::filesystem::path> outputs = arguments.outputs;
  for (auto& output : outputs) {
    if (is_sequence || output.filename().string().contains("##"))
      output = with_frame_number(output, scene.image.frame);
  }
  write_files(arguments, outputs, arguments.options, [&](FileOptions& options) {
    options.skip_if_complete = is_sequence;
    options.on_notice = [](const std::string& notice) { fmt::print(stderr, "octaray: {}\n", notice); };
    const RenderStats stats = session.render_to_files(outputs, options);
    if (options.dry_run && !stats.skipped) fmt::print("{}\n", scene.image.frame);
    return summary(scene, options, stats);
  });
}

void write_mesh(const Arguments& arguments) {
  const Scene scene = load_scene(arguments.scene, arguments.overrides);
  print_notices(scene);
  write_files(arguments, arguments.outputs, arguments.mesh, [&](MeshOptions& options) {
    options.threads = arguments.options.threads;
    options.isa = arguments.options.isa;
    options.on_notice = [](const std::string& notice) { fmt::print(stderr, "{}\n", notice); };
    const auto [cell, cells, triangles, seconds] = mesh_to_files(scene, arguments.outputs, options);
    return fmt::format("{} triangles from {}x{}x{} cells of {:.4g}, {}", triangles, cells.x, cells.y, cells.z,
                       cell, format_duration(seconds));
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

ExitStatus report_failure() {
  const auto report = [](const char* prefix, const char* message, ExitStatus status) {
    std::cerr << prefix << message << '\n';
    return status;
  };
  try {
    throw;
  } catch (const Cancelled& error) {
    return report("octaray: ", error.what(), interrupted);
  } catch (const SceneError& error) {
    return report("", error.what(), failure);
  } catch (const std::bad_alloc&) {
    return report("octaray: ", "out of memory", failure);
  } catch (const std::exception& error) {
    return report("octaray: ", error.what(), failure);
  }
}

}  // namespace octaray::cli
