#include "parallel/cpu_quota.h"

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

}  // namespace

std::optional<int> cpu_quota(const std::filesystem::path& membership, const std::filesystem::path& mount) {
  std::optional<int> tightest;
  const auto consider = [&](const std::filesystem::path& group) {
    const int cpus = static_cast<int>(std::ceil(quota_of(group)));
    if (cpus > 0) tightest = std::min(cpus, tightest.value_or(cpus));
  };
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
  return tightest;
}

}  // namespace octaray
