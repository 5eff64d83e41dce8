#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <typeindex>

namespace octaray {

/// Finds what has been built from the same inputs, for as long as anything still holds it. So a world that is
/// prepared while the last one lives takes over all that has not changed. Safe from many threads.
class BuildCache {
 public:
  /// `inputs` is a digest of all that `build` depends on.
  template <class T>
  std::shared_ptr<const T> get(std::uint64_t inputs, const std::function<std::shared_ptr<const T>()>& build) {
    return std::static_pointer_cast<const T>(find_or_build({typeid(T), inputs}, build));
  }

  template <class T>
  [[nodiscard]] bool holds(std::uint64_t inputs) {
    const std::scoped_lock lock(mutex_);
    const auto found = built_.find({typeid(T), inputs});
    return found != built_.end() && !found->second.expired();
  }

  /// How many things were built since the last call. It also forgets those that are gone.
  std::size_t take_count();

 private:
  using Key = std::pair<std::type_index, std::uint64_t>;

  std::shared_ptr<const void> find_or_build(const Key& key,
                                            const std::function<std::shared_ptr<const void>()>& build);

  std::mutex mutex_;
  std::map<Key, std::weak_ptr<const void>> built_;
  std::size_t count_ = 0;
};

}  // namespace octaray
