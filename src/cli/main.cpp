#include <fmt/format.h>

#include "cli/bench.h"
#include "cli/interrupt.h"
#include "cli/watch.h"
#include "cli/write_files.h"

namespace octaray::cli {
namespace {

/// One frame's output may be a file that only a later frame reads.
void refuse_to_replace_inputs(const Arguments& arguments, const SceneFile& file) {
  std::vector<std::filesystem::path> inputs{arguments.scene};
  std::vector<std::filesystem::path> outputs;
  for (const int frame : arguments.frames) {
    std::ranges::copy(file.named_files(frame), std::back_inserter(inputs));
    for (const auto& output : arguments.outputs) outputs.push_back(with_frame_number(output, frame));
  }
  refuse_to_replace(inputs, outputs);
}

void check_scene(const Arguments& arguments) {
  const Scene scene = load_scene(arguments.scene, arguments.overrides);
  print_notices(scene);
  check(scene);
  if (!arguments.quiet) fmt::print(stderr, "{}: OK\n", arguments.scene.string());
}

void render_frames(const Arguments& arguments) {
  SceneFile file(arguments.scene, arguments.overrides);
  Session session(arguments.frames.empty() ? file.at_frame() : file.at_frame(arguments.frames.front()));
  if (!arguments.frames.empty()) refuse_to_replace_inputs(arguments, file);
  render_frame(arguments, session);
  for (std::size_t i = 1; i < arguments.frames.size(); ++i) {
    session.update(file.at_frame(arguments.frames[i]));
    render_frame(arguments, session);
  }
}

void run(const Arguments& arguments) {
  using Command = Arguments::Command;
  switch (arguments.command) {
    case Command::render: return arguments.watch ? watch(arguments) : render_frames(arguments);
    case Command::mesh: return write_mesh(arguments);
    case Command::bench: return bench(arguments);
    case Command::merge: return merge_parts(arguments);
    case Command::schema: return fmt::print("{}", arguments.markdown ? scene_reference() : scene_schema());
    case Command::check: return check_scene(arguments);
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
