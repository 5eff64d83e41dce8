#include <numeric>
#include <thread>

#include "parallel/bands.h"
#include "parallel/cpu_quota.h"
#include "support/files.h"
#include "support/scenes.h"

namespace octaray::test {
namespace {

TEST(CpuQuota, IsTheTightestOnTheWayToTheRoot) {
  const Scratch root;
  root.write("cpu.max", "max 100000\n");
  root.write("jobs/cpu.max", "250000 100000\n");
  root.write("jobs/7/cpu.max", "800000 100000\n");
  EXPECT_EQ(cpu_quota(root.write("cgroup", "0::/jobs/7\n"), root / ""), 3);
  EXPECT_EQ(cpu_quota(root.write("cgroup", "0::/\n"), root / ""), std::nullopt);
}

TEST(CpuQuota, ReadsVersionOne) {
  const Scratch root;
  root.write("cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
  root.write("cpu,cpuacct/box/cpu.cfs_quota_us", "50000\n");
  root.write("cpu,cpuacct/box/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(cpu_quota(root.write("cgroup", "5:memory:/box\n4:cpu,cpuacct:/box\n"), root / ""), 1);
}

TEST(Bands, HandOnRowsInOrderWhateverOrderTilesFinishIn) {
  std::vector<int> rows_seen;
  Bands bands({0, -10, 1, 200}, 1, [&](int top, int bottom, const std::byte* rows) {
    for (int y = top; y < bottom; ++y) rows_seen.push_back(static_cast<int>(rows[y - top]));
  });
  for (int y = 189; y >= -10; --y)
    bands.add({0, y, 1, 1}, [&](std::byte* pixel, std::size_t) { *pixel = static_cast<std::byte>(y + 10); });
  std::vector<int> expected(200);
  std::ranges::iota(expected, 0);
  EXPECT_EQ(rows_seen, expected);
}

TEST(Bands, AbandoningWakesATileThatIsTooFarAhead) {
  Bands bands({0, 0, 1 << 20, 6400}, 16, [](int, int, const std::byte*) {});
  bool filled = false;
  std::thread ahead([&] { bands.add({0, 6336, 64, 64}, [&](std::byte*, std::size_t) { filled = true; }); });
  bands.abandon();
  ahead.join();
  EXPECT_FALSE(filled);
}

}  // namespace
}  // namespace octaray::test
