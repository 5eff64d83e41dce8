#include "parallel/build_cache.h"

#include <utility>

namespace octaray {

std::shared_ptr<const void> BuildCache::find_or_build(
    const Key& key, const std::function<std::shared_ptr<const void>()>& build) {
  std::unique_lock lock(mutex_);
  if (auto found = built_[key].lock()) return found;
  lock.unlock();
  auto made = build();
  lock.lock();
  built_[key] = made;
  ++count_;
  return made;
}

std::size_t BuildCache::take_count() {
  const std::scoped_lock lock(mutex_);
  std::erase_if(built_, [](const auto& entry) { return entry.second.expired(); });
  return std::exchange(count_, 0);
}

}  // namespace octaray
