#pragma once

#include <mutex>

#include "octaray/meshing.h"

namespace octaray::meshing {

/// Reports how far the work is, and stops it when that is asked for. Safe from many threads.
class Progress {
 public:
  explicit Progress(const MeshOptions& options) : options_(options) {}

  /// The next `steps` take the work to this share of the whole.
  void begin_stage(double end, std::size_t steps) {
    done_ = std::exchange(end_, end);
    each_ = (end - done_) / static_cast<double>(steps);
  }

  void step() {
    stop_if_cancelled();
    if (!options_.on_progress) return;
    const std::scoped_lock lock(mutex_);
    options_.on_progress(done_ = std::min(done_ + each_, end_));
  }

  void stop_if_cancelled() const {
    if (options_.cancel != nullptr && *options_.cancel) throw Cancelled();
  }

 private:
  const MeshOptions& options_;
  std::mutex mutex_;
  double done_ = 0;
  double end_ = 0;
  double each_ = 0;
};

}  // namespace octaray::meshing
