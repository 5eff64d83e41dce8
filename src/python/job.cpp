#include "python/job.h"

#include <future>

namespace octaray::python {

void Job::run(const std::function<void(const RenderOptions&)>& work) const {
  constexpr std::chrono::milliseconds between_looks(30);
  std::atomic<bool> cancel = false;
  std::atomic<double> done = 0;
  RenderOptions own = options;
  own.cancel = &cancel;
  if (!progress.is_none()) own.on_progress = [&](double fraction) { done = fraction; };
  std::future<void> working = std::async(std::launch::async, work, own);
  const auto ends_within = [&](auto time) {
    const pybind11::gil_scoped_release others_may_run;
    return working.wait_for(time) == std::future_status::ready;
  };
  try {
    for (bool has_ended = false; !has_ended;) {
      has_ended = ends_within(between_looks);
      if (PyErr_CheckSignals() != 0) throw pybind11::error_already_set();
      if (!progress.is_none()) progress(done.load());
    }
  } catch (...) {
    cancel = true;
    while (!ends_within(between_looks)) {
    }
    throw;
  }
  working.get();
}

}  // namespace octaray::python
