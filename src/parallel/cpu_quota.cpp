#include "parallel/cpu_quota.h"

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <string>

namespace octaray {
namespace {

/// Zero or less where there is none. Version 2 has both numbers in one file, and version 1 in two.
double quota_of(const std::filesystem::path& group) {
  double quota = 0;
  double period = 1;
  if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  return quota / period;
}

/// The process's own groups, and all that are above them.
void for_each_cgroup(const std::filesystem::path& membership, const std::filesystem::path& mount,
                     auto consider) {
  std::ifstream lines(membership);
  std::string number;
  std::string controllers;
  std::string path;
  while (std::getline(lines, number, ':') && std::getline(lines, controllers, ':') &&
         std::getline(lines, path)) {
    std::filesystem::path group = mount / controllers;
    consider(group);
    for (const auto& part : std::filesystem::path(path).relative_path()) consider(group /= part);
  }
}

}  // namespace

std::optional<int> cpu_quota(const std::filesystem::path& membership, const std::filesystem::path& mount) {
  std::optional<int> tightest;
  const auto consider = [&](const std::filesystem::path& group) {
    const int cpus = static_cast<int>(std::ceil(quota_of(group)));
    if (cpus > 0) tightest = std::min(cpus, tightest.value_or(cpus));
  };
  for_each_cgroup(membership, mount, consider);
  return tightest;
}

std::uint64_t usable_memory() {
  auto bytes =
      static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
  for_each_cgroup("/proc/self/cgroup", "/sys/fs/cgroup", [&](const std::filesystem::path& group) {
    for (const char* name : {"memory.max", "memory.limit_in_bytes"}) {
      if (std::uint64_t limit = 0; std::ifstream(group / name) >> limit) bytes = std::min(bytes, limit);
    }
  });
  return bytes;
}

}  // namespace octaray
