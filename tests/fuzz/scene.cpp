#include "fuzz/fuzzer.h"

void octaray::test::try_input(const std::string& text) {
  Scene scene = parse_scene(text, OCTARAY_SOURCE_DIR "/scenes/fuzzed.yaml");
  scene.image = {.size = {8, 8}, .samples = 1, .passes = scene.image.passes};
  scene.march.max_steps = std::min(scene.march.max_steps, 64);
  scene.integrator.max_bounces = std::min(scene.integrator.max_bounces, 2);
  scene.integrator.soft_samples = 1;
  render_to_memory(scene, {.threads = 1});
}
