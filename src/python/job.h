#pragma once

#include <pybind11/pybind11.h>

#include <functional>
#include <optional>

#include "octaray/meshing.h"

namespace octaray::python {

/// How one call into the library is run. Its work has a thread of its own, so that Python's can go on
/// handling Ctrl-C, and other threads have the GIL.
struct Job {
  /// Throws what `work` throws, or what a signal handler or `progress` raises, which cancels it.
  void run(const std::function<void(const RenderOptions&)>& work) const;

  /// The same for work that gives a result.
  template <class Work>
  [[nodiscard]] auto result_of(Work work) const {
    std::optional<std::invoke_result_t<Work, const RenderOptions&>> result;
    run([&](const RenderOptions& own) { result.emplace(work(own)); });
    return std::move(*result);
  }

  RenderOptions options{};
  pybind11::object progress = pybind11::none();
};

}  // namespace octaray::python
