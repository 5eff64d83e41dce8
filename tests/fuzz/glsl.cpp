#include <condition_variable>
#include <thread>

#include "fuzz/fuzzer.h"

void octaray::test::try_input(const std::string& text) {
  Scene scene;
  scene.image = {.size = {2, 2}, .samples = 1};
  const ShaderChannel channel{.bitmap = std::make_shared<Bitmap>(Bitmap{3, 2, std::vector<Vec3<float>>(6)})};
  scene.shader = GlslSource{.code = {text}, .channels = {channel, channel}};
  check(scene);
  // An endless loop would take many seconds to reach its limit.
  std::atomic<bool> cancel = false;
  const std::jthread timer([&](const std::stop_token& is_done) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, is_done, std::chrono::milliseconds(50),
                                           [] { return false; });
    cancel = true;
  });
  render_to_memory(scene, {.threads = 1, .cancel = &cancel});
}
