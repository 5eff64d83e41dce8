#include "cli/bench.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <nlohmann/json.hpp>

#include "cli/suite.h"
#include "parallel/stopwatch.h"

namespace octaray::cli {
namespace {

using Figures = nlohmann::ordered_json;

/// The share of lanes that had work, for each bounce that had any.
Figures occupancy(const std::array<LaneUse, RayCounts::tracked_bounces>& bounces) {
  auto shares = Figures::array();
  for (const auto& [busy, issued] : bounces) {
    if (issued == 0) break;
    shares.push_back(std::round(1000 * static_cast<double>(busy) / static_cast<double>(issued)) / 1000);
  }
  return shares;
}

std::string cpu_name() {
  std::ifstream cpus("/proc/cpuinfo");
  for (std::string line; std::getline(cpus, line);) {
    if (line.starts_with("model name")) return line.substr(std::min(line.find(':') + 2, line.size()));
  }
  return "unknown";
}

/// Loads and renders afresh for each repeat, and takes the best time of each stage.
Figures measure(const std::function<Scene()>& load, const RenderOptions& options, int repeat) {
  std::vector<double> loads;
  std::vector<double> compiles;
  std::vector<double> prepares;
  std::vector<double> renders;
  RenderStats stats;
  for (int run = 0; run < repeat; ++run) {
    const Stopwatch clock;
    const Scene scene = load();
    loads.push_back(clock.seconds());
    TileSink discard;
    stats = render(scene, discard, options);
    compiles.push_back(stats.compile_seconds);
    prepares.push_back(stats.prepare_seconds);
    renders.push_back(stats.render_seconds);
  }
  for (auto* times : {&loads, &compiles, &prepares, &renders}) std::ranges::sort(*times);
  return {{"isa", name_of(stats.isa)},
          {"threads", stats.threads},
          {"load_seconds", loads.front()},
          {"compile_seconds", compiles.front()},
          {"prepare_seconds", prepares.front()},
          {"render_seconds", renders.front()},
          {"spread", renders.back() / renders.front() - 1},
          {"samples", stats.samples},
          {"rays", stats.rays},
          {"samples_per_second", static_cast<double>(stats.samples) / renders.front()},
          {"rays_per_second", static_cast<double>(stats.rays) / renders.front()},
          {"rays_out_of_steps", stats.out_of_steps},
          {"march_occupancy", occupancy(stats.march_lanes)},
          {"shading_occupancy", occupancy(stats.shading_lanes)}};
}

/// The score is the geometric mean of the scenes' millions of samples per second.
Figures measure_suite(const RenderOptions& options, int repeat, bool checks_pictures) {
  Figures suite{{"suite_version", suite_version}, {"cpu", cpu_name()}};
  Figures rows;
  double log_sum = 0;
  for (const SuiteScene& entry : suite_scenes()) {
    Figures& row = rows[entry.name] = measure([&] { return entry.scene; }, options, repeat);
    log_sum += std::log(row["samples_per_second"].get<double>() / 1e6);
    for (const char* shared : {"isa", "threads"}) suite[shared] = row[shared];
    for (const char* stage : {"load_seconds", "compile_seconds", "prepare_seconds", "render_seconds"}) {
      suite[stage] = suite.value(stage, 0.0) + row[stage].get<double>();
    }
    if (!checks_pictures) continue;
    const Quarters quarters = quarters_of(render_to_memory(entry.scene, options));
    row["quarters"] = quarters;
    row["picture_right"] = matches(quarters, entry.reference);
    suite["pictures_right"] = suite.value("pictures_right", true) && row["picture_right"].get<bool>();
  }
  suite["score"] = std::exp(log_sum / static_cast<double>(rows.size()));
  suite["scenes"] = rows;
  return suite;
}

/// Threads double from 1 on the best instruction set; the other sets run on all the threads. Efficiency is
/// the speed for each thread over that of one thread alone.
Figures sweep(const Figures& full, RenderOptions options,
              const std::function<Figures(const RenderOptions&)>& run) {
  const auto point = [](const Figures& figures) {
    const double speed = figures.contains("score") ? figures["score"].get<double>()
                                                   : figures["samples_per_second"].get<double>() / 1e6;
    return Figures{{"isa", figures["isa"]}, {"threads", figures["threads"]}, {"speed", speed}};
  };
  auto points = Figures::array();
  for (options.threads = 1; *options.threads < full["threads"]; *options.threads *= 2)
    points.push_back(point(run(options)));
  points.push_back(point(full));
  for (Figures& entry : points)
    entry["efficiency"] =
        entry["speed"].get<double>() / entry["threads"].get<double>() / points[0]["speed"].get<double>();
  options.threads = full["threads"].get<int>();
  for (const Isa isa : supported_isas()) {
    options.isa = isa;
    if (full["isa"] != name_of(isa)) points.push_back(point(run(options)));
  }
  return points;
}

void print_table(const Figures& figures) {
  for (const auto& item : figures.items()) {
    const Figures& value = item.value();
    if (item.key() == "scenes" || item.key() == "sweep") continue;
    const std::string text = value.is_string() ? value.get<std::string>() : value.dump();
    fmt::print("{:<20}{}\n", item.key(),
               value.is_number_float() ? fmt::format("{:.4g}", value.get<double>()) : text);
  }
  if (figures.contains("scenes")) {
    fmt::print("\n{:<16}{:>14}{:>12}{:>9}  picture\n", "scene", "M samples/s", "M rays/s", "spread");
    for (const auto& item : figures["scenes"].items()) {
      const auto number = [&](const char* name) { return item.value()[name].get<double>(); };
      fmt::print("{:<16}{:>14.2f}{:>12.2f}{:>8.0f}%  {}\n", item.key(), number("samples_per_second") / 1e6,
                 number("rays_per_second") / 1e6, 100 * number("spread"),
                 item.value()["picture_right"].get<bool>() ? "right" : "WRONG");
    }
  }
  if (figures.contains("sweep")) {
    fmt::print("\n{:<8}{:>8}{:>14}{:>12}\n", "isa", "threads", "M samples/s", "efficiency");
    for (const Figures& point : figures["sweep"]) {
      fmt::print("{:<8}{:>8}{:>14.2f}{:>12}\n", point["isa"].get<std::string>(), point["threads"].get<int>(),
                 point["speed"].get<double>(),
                 point.contains("efficiency")
                     ? fmt::format("{:.0f}%", 100 * point["efficiency"].get<double>())
                     : "");
    }
  }
}

}  // namespace

void bench(const Arguments& arguments) {
  const auto run = [&](const RenderOptions& options, bool is_main) {
    if (arguments.scene.empty())
      return measure_suite(options, arguments.repeat.value_or(is_main ? 3 : 1), is_main);
    return measure([&] { return load_scene(arguments.scene, arguments.overrides); }, options,
                   arguments.repeat.value_or(1));
  };
  Figures figures = run(arguments.options, true);
  if (arguments.sweep)
    figures["sweep"] =
        sweep(figures, arguments.options, [&](const RenderOptions& options) { return run(options, false); });
  if (arguments.json) {
    fmt::print("{}\n", figures.dump());
  } else {
    print_table(figures);
  }
  if (!figures.value("pictures_right", true))
    throw Error("a picture of the suite was wrong, so the score means nothing");
}

}  // namespace octaray::cli
