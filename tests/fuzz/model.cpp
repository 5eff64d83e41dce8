#include "fuzz/fuzzer.h"
#include "support/files.h"

/// The same bytes go to the reader of each format.
void octaray::test::try_input(const std::string& text) {
  static const Scratch folder;
  for (const char* name : {"model.obj", "model.ply", "model.stl", "model.glb"}) {
    try {
      render_to_memory(
          load_scene(folder.write(name, text), {{"image.size", "[4, 4]"}, {"image.samples", "1"}}),
          {.threads = 1});
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
      // A refusal is a right answer.
    }
  }
}
