#include "fuzz/briefly.h"
#include "fuzz/fuzzer.h"

void octaray::test::try_input(const std::string& text) {
  Scene scene;
  scene.image = {.size = {2, 2}, .samples = 1};
  const ShaderChannel channel{.bitmap = std::make_shared<Bitmap>(Bitmap{3, 2, std::vector<Vec3<float>>(6)})};
  scene.shader = GlslSource{.code = {text}, .channels = {channel, channel}};
  render_briefly(scene);
}
