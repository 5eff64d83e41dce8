#include "cli/bench.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <chrono>
#include <limits>

namespace octaray::cli {
namespace {

/// The share of lanes that had work, for each bounce that had any.
std::string occupancy(const std::array<LaneUse, RayCounts::tracked_bounces>& bounces) {
  std::vector<double> shares;
  for (const auto& [busy, issued] : bounces) {
    if (issued == 0) break;
    shares.push_back(static_cast<double>(busy) / static_cast<double>(issued));
  }
  return fmt::format("[{:.3f}]", fmt::join(shares, ", "));
}

}  // namespace

void bench(const Arguments& arguments) {
  double load = std::numeric_limits<double>::max();
  double prepare = load;
  double rendering = load;
  RenderStats stats;
  for (int run = 0; run < arguments.repeat; ++run) {
    const auto start = std::chrono::steady_clock::now();
    const Scene scene = load_scene(arguments.scene, arguments.overrides);
    load = std::min(load, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    TileSink discard;
    stats = render(scene, discard, arguments.options);
    prepare = std::min(prepare, stats.prepare_seconds);
    rendering = std::min(rendering, stats.render_seconds);
  }

  const auto number = [](auto value) { return fmt::format("{:.6g}", static_cast<double>(value)); };
  const std::vector<std::pair<std::string, std::string>> figures{
      {"isa", fmt::format(fmt::runtime(arguments.json ? "\"{}\"" : "{}"), name_of(stats.isa))},
      {"threads", std::to_string(stats.threads)},
      {"load_seconds", number(load)},
      {"compile_seconds", "0"},
      {"prepare_seconds", number(prepare)},
      {"render_seconds", number(rendering)},
      {"samples", std::to_string(stats.samples)},
      {"rays", std::to_string(stats.rays)},
      {"samples_per_second", number(static_cast<double>(stats.samples) / rendering)},
      {"rays_per_second", number(static_cast<double>(stats.rays) / rendering)},
      {"rays_out_of_steps", std::to_string(stats.out_of_steps)},
      {"march_occupancy", occupancy(stats.march_lanes)},
      {"shading_occupancy", occupancy(stats.shading_lanes)},
  };
  std::vector<std::string> lines;
  lines.reserve(figures.size());
  for (const auto& [name, value] : figures) {
    lines.push_back(arguments.json ? fmt::format("\"{}\": {}", name, value)
                                   : fmt::format("{:<20}{}\n", name, value));
  }
  if (arguments.json) {
    fmt::print("{{{}}}\n", fmt::join(lines, ", "));
  } else {
    fmt::print("{}", fmt::join(lines, ""));
  }
}

}  // namespace octaray::cli
