#include "cli/write_files.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/resource.h>

#include <iostream>
#include <new>

#include "cli/interrupt.h"
#include "cli/progress_bar.h"
#include "octaray/video.h"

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

std::string summary(const FileOptions& options, const ClipStats& clip) {
  if (clip.skipped) return "already complete";
  return fmt::format(
      "{} frame{} of {}x{} at {:.5g} fps, {}, {}", clip.frames, clip.frames == 1 ? "" : "s", clip.size.x,
      clip.size.y, clip.fps, clip.codec,
      options.dry_run ? "would be encoded" : "encoded in " + format_duration(clip.encode_seconds));
}

/// While it lasts, work that has its options has a progress bar and can be interrupted.
class Reporter {
 public:
  Reporter(const Arguments& arguments, auto& options) : is_quiet_(arguments.quiet) {
    if (options.cancel == nullptr) options.cancel = &stop_requested;
    if (!is_quiet_ && ProgressBar::can_draw())
      options.on_progress = [this](double fraction) { bar_->show(fraction); };
  }

  /// Wipes the bar away, and prints a summary in its place.
  void finished(const std::vector<std::filesystem::path>& files, const std::string& summary) {
    bar_.emplace();
    if (!is_quiet_) fmt::print(stderr, "{}: {}\n", listed(files), summary);
    if (stop_requested) throw Cancelled();
  }

  void finished_frame(const std::vector<std::filesystem::path>& files, const Scene& scene,
                      const FileOptions& options, const RenderStats& stats) {
    if (options.dry_run && !stats.skipped) fmt::print("{}\n", scene.image.frame);
    finished(files, summary(scene, options, stats));
  }

 private:
  bool is_quiet_;
  std::optional<ProgressBar> bar_{std::in_place};
  FilesOpen files_open_;
};

FileOptions with_notices(FileOptions options) {
  options.on_notice = [](const std::string& notice) { fmt::print(stderr, "octaray: {}\n", notice); };
  return options;
}

/// One frame's output may be a file that only a later frame reads.
void refuse_to_replace_inputs(const Arguments& arguments, const SceneFile& file) {
  std::vector<std::filesystem::path> inputs{arguments.scene};
  std::vector<std::filesystem::path> outputs;
  for (const int frame : arguments.frames) {
    inputs.append_range(file.named_files(frame));
    for (const auto& output : arguments.outputs)
      outputs.push_back(is_clip_file(output) ? output : with_frame_number(output, frame));
  }
  refuse_to_replace(inputs, outputs);
}

}  // namespace

void print_notices(const Scene& scene) {
  for (const std::string& notice : scene.notices) fmt::print(stderr, "{}\n", notice);
}

void render_frame(const Arguments& arguments, Session& session) {
  const Scene& scene = session.scene();
  print_notices(scene);
  const auto outputs = files_at_frame(arguments.outputs, scene.image.frame);
  FileOptions options = with_notices(arguments.options);
  Reporter reporter(arguments, options);
  reporter.finished_frame(outputs, scene, options, session.render_to_files(outputs, options));
}

void render_frames(const Arguments& arguments) {
  SceneFile file(arguments.scene, arguments.overrides);
  const auto scene_at = [&](int frame) {
    Scene scene = file.at_frame(frame);
    print_notices(scene);
    return scene;
  };
  // Only a frame that has been loaded tells which files the scene names.
  scene_at(arguments.frames.front());
  refuse_to_replace_inputs(arguments, file);

  SequenceOptions options{with_notices(arguments.options)};
  Reporter reporter(arguments, options);
  options.on_frame = [&](const Scene& scene, const auto& files, const RenderStats& stats) {
    reporter.finished_frame(files, scene, options, stats);
  };
  options.on_clip = [&](const std::filesystem::path& clip, const ClipStats& stats) {
    reporter.finished({clip}, summary(options, stats));
  };
  render_sequence(scene_at, arguments.frames, arguments.outputs, options);
}

void write_mesh(const Arguments& arguments) {
  const Scene scene = load_scene(arguments.scene, arguments.overrides);
  print_notices(scene);
  MeshOptions options = arguments.mesh;
  options.threads = arguments.options.threads;
  options.isa = arguments.options.isa;
  options.on_notice = [](const std::string& notice) { fmt::print(stderr, "{}\n", notice); };
  Reporter reporter(arguments, options);
  const auto [cell, cells, triangles, seconds] = mesh_to_files(scene, arguments.outputs, options);
  reporter.finished(arguments.outputs,
                    fmt::format("{} triangles from {}x{}x{} cells of {:.4g}, {}", triangles, cells.x, cells.y,
                                cells.z, cell, format_duration(seconds)));
}

void merge_parts(const Arguments& arguments) {
  // Every part is open at once, which can be more than the usual soft limit allows.
  rlimit open_files{};
  getrlimit(RLIMIT_NOFILE, &open_files);
  open_files.rlim_cur = open_files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &open_files);
  MergeOptions options{arguments.options, arguments.partial};
  Reporter reporter(arguments, options);
  merge(arguments.parts, arguments.outputs, options);
  reporter.finished(arguments.outputs, fmt::format("merged from {} file{}", arguments.parts.size(),
                                                   arguments.parts.size() == 1 ? "" : "s"));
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
