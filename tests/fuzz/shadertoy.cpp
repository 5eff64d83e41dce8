#include "fuzz/briefly.h"
#include "fuzz/fuzzer.h"
#include "support/files.h"

void octaray::test::try_input(const std::string& text) {
  const Scratch folder;
  render_briefly(
      load_scene(folder.write("toy.json", text), {{"image.size", "[2, 2]"}, {"image.frame", "2"}}));
}
