#include "parallel/parallel.h"

#include <oneapi/tbb/collaborative_call_once.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <optional>

#include "parallel/cpu_quota.h"

namespace octaray {
namespace {

/// Its loops are then not cut short when some other task fails.
void run_in_own_context(const std::function<void()>& work) {
  tbb::task_group_context own(tbb::task_group_context::isolated);
  tbb::parallel_for(0, 1, [&](int /*only*/) { work(); }, own);
}

}  // namespace

int available_cpus() {
  const int allowed = tbb::info::default_concurrency();
  return std::min(allowed, cpu_quota("/proc/self/cgroup", "/sys/fs/cgroup").value_or(allowed));
}

void run_on_threads(int threads, const std::function<void()>& work) {
  // An arena alone gets no more workers than there are cores.
  std::optional<tbb::global_control> oversubscribe;
  if (threads > tbb::info::default_concurrency()) {
    oversubscribe.emplace(tbb::global_control::max_allowed_parallelism, threads);
  }
  tbb::task_arena(threads).execute(work);
}

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& task) {
  tbb::parallel_for(std::size_t{0}, count, task, tbb::simple_partitioner());
}

void parallel_chunks(std::size_t count, std::size_t chunk,
                     const std::function<void(std::size_t, std::size_t)>& task) {
  parallel_for((count + chunk - 1) / chunk,
               [&](std::size_t index) { task(index * chunk, std::min(count, (index + 1) * chunk)); });
}

void run_isolated(const std::function<void()>& work) {
  tbb::this_task_arena::isolate([&] { run_in_own_context(work); });
}

struct Once::Flag : tbb::collaborative_once_flag {};

Once::Once() : flag_(std::make_unique<Flag>()) {}
Once::~Once() = default;

void Once::run(const std::function<void()>& work) {
  tbb::collaborative_call_once(*flag_, [&] { run_in_own_context(work); });
}

std::size_t thread_number() { return static_cast<std::size_t>(tbb::this_task_arena::current_thread_index()); }

}  // namespace octaray
