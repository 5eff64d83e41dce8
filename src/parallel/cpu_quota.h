#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace octaray {

/// The tightest CPU quota, rounded up, on the cgroups that `membership` lists and on their ancestors.
/// oneTBB honours affinity only, and so oversubscribes a container.
std::optional<int> cpu_quota(const std::filesystem::path& membership, const std::filesystem::path& mount);

/// In bytes: the machine's, or less if a cgroup says so.
std::uint64_t usable_memory();

}  // namespace octaray
