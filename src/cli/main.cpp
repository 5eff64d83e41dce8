#include <fmt/format.h>

#include "cli/bench.h"
#include "cli/interrupt.h"
#include "cli/watch.h"
#include "cli/write_files.h"

namespace octaray::cli {
namespace {

void render_frames(const Arguments& arguments) {
  SceneFile file(arguments.scene, arguments.overrides);
  if (arguments.frames.empty()) render_frame(arguments, file.at_frame());
  for (const int frame : arguments.frames) render_frame(arguments, file.at_frame(frame));
}

void run(const Arguments& arguments) {
  using Command = Arguments::Command;
  switch (arguments.command) {
    case Command::render: return arguments.watch ? watch(arguments) : render_frames(arguments);
    case Command::bench: return bench(arguments);
    case Command::merge: return merge_parts(arguments);
    case Command::schema: return fmt::print("{}", arguments.markdown ? scene_reference() : scene_schema());
    case Command::check:
      check(load_scene(arguments.scene, arguments.overrides));
      if (!arguments.quiet) fmt::print(stderr, "{}: OK\n", arguments.scene.string());
  }
}

}  // namespace
}  // namespace octaray::cli

int main(int count, char** words) {
  using namespace octaray::cli;
  catch_interrupts();
  try {
    const auto parsed = parse_arguments(count, words);
    if (const auto* status = std::get_if<ExitStatus>(&parsed)) return *status;
    run(std::get<Arguments>(parsed));
    return done;
  } catch (const std::exception&) {
    return report_failure();
  }
}
