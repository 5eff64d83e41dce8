#include <fmt/format.h>

#include <iostream>

#include "cli/bench.h"
#include "cli/interrupt.h"
#include "cli/watch.h"
#include "cli/write_files.h"
#include "session/inspect.h"
#include "viewer/viewer.h"

namespace octaray::cli {
namespace {

void check_scene(const Arguments& arguments) {
  const Scene scene = load_scene(arguments.scene, arguments.overrides);
  print_notices(scene);
  const auto [findings, warnings] = inspect(scene);
  for (const std::string& warning : warnings) fmt::print(stderr, "{}\n", warning);
  if (arguments.quiet) return;
  for (const std::string& finding : findings) fmt::print(stderr, "{}\n", finding);
  fmt::print(stderr, "{}: OK\n", arguments.scene.string());
}

void render_scene(const Arguments& arguments) {
  if (arguments.watch) watch(arguments);
  if (!arguments.frames.empty()) return render_frames(arguments);
  Session session(load_scene(arguments.scene, arguments.overrides));
  render_frame(arguments, session);
}

void view_scene(const Arguments& arguments) {
  // Any other fault is shown on the page, where saving the file mends it.
  if (!std::filesystem::is_regular_file(arguments.scene))
    throw Error(fmt::format("there is no file '{}'", arguments.scene.string()));
  viewer::serve(arguments.scene, arguments.overrides, arguments.options, arguments.port,
                [&](const std::string& address) {
                  std::cout << address << '\n' << std::flush;
                  if (!arguments.quiet)
                    fmt::print(stderr, "octaray: open that address in a browser; Ctrl-C stops\n");
                });
}

void run(const Arguments& arguments) {
  using Command = Arguments::Command;
  switch (arguments.command) {
    case Command::render: return render_scene(arguments);
    case Command::view: return view_scene(arguments);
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
