#pragma once

#include <thread>

#include "viewer/screen.h"

namespace octaray::viewer {

/// Takes a shot from its draft to the picture that `render` would give. It has a thread and a session of its
/// own, so that no draft waits for the trees and proxies that only the full picture needs.
class Refiner {
 public:
  Refiner(Screen& screen, RenderOptions options);
  ~Refiner();
  Refiner(const Refiner&) = delete;
  Refiner& operator=(const Refiner&) = delete;

  /// Starts once the user has paused. With no shot, it only gives up the last.
  void refine(std::optional<Shot> shot);

 private:
  void run(const std::stop_token& stop);
  void converge(const Shot& shot, const std::stop_token& stop);

  Screen& screen_;
  RenderOptions options_;
  ShotSession session_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::optional<Shot> wanted_;
  std::atomic<bool> is_stale_ = false;
  std::jthread thread_;
};

}  // namespace octaray::viewer
