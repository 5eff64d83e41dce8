#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>

/// The little of oneTBB that the rest needs. Kernels reach it through these calls, so that none of its
/// code is compiled for one instruction set.
namespace octaray {

/// The CPUs that this process may use: its affinity, cut to its cgroup's quota.
int available_cpus();

/// Runs `work`, and the parallel loops in it, on exactly this many threads.
void run_on_threads(int threads, const std::function<void()>& work);

/// Makes each call a task of its own. The first exception cancels the rest and is thrown from here.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& task);

/// Calls `task(begin, end)` on consecutive runs of `chunk` indices.
void parallel_chunks(std::size_t count, std::size_t chunk,
                     const std::function<void(std::size_t, std::size_t)>& task);

/// A thread that waits for a parallel loop takes on other tasks meanwhile. While it runs `work`, it takes
/// only those that `work` has started, so it never enters again what it is in the middle of.
void run_isolated(const std::function<void()>& work);

/// Work that the first thread to want it does. Others that want it meanwhile help with its parallel loops.
class Once {
 public:
  Once();
  ~Once();
  /// If `work` throws, the next call tries again.
  void run(const std::function<void()>& work);

 private:
  struct Flag;
  std::unique_ptr<Flag> flag_;
};

/// A value that is made when it is first wanted.
template <class T>
class Lazy {
 public:
  const T& get(const std::function<T()>& make) const {
    once_.run([&] { value_ = make(); });
    return *value_;
  }

 private:
  mutable Once once_;
  mutable std::optional<T> value_;
};

/// Which of the threads of `run_on_threads` this is, from 0.
std::size_t thread_number();

}  // namespace octaray
