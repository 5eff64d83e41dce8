#pragma once

#include <condition_variable>
#include <thread>

#include "octaray/render.h"

namespace octaray::test {

/// An endless loop would take many seconds to reach its limit.
inline void render_briefly(const Scene& scene) {
  check(scene);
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

}  // namespace octaray::test
