#include <cmath>
#include <cstdlib>

#include "camera/viewpoint.h"
#include "fuzz/fuzzer.h"
#include "support/files.h"

/// The same bytes go to the reader of each format. Whatever camera they give must be made of numbers.
void octaray::test::try_input(const std::string& text) {
  static const Scratch folder;
  for (const std::string name : {"camera.chan", "camera.gltf"}) {
    try {
      Scene scene = parse_scene("camera: {file: " + yaml_string(folder.write(name, text).string()) + "}");
      for (scene.image.frame = 0; scene.image.frame < 8; ++scene.image.frame) {
        scene.subframe = 0.4 * scene.image.frame - 1.5;
        const Viewpoint view(scene, {});
        if (!std::isfinite(sum(view.position + view.up) + view.pixel_size)) std::abort();
      }
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
      // A refusal is a right answer.
    }
  }
}
