// Times each scene of bench/scenes through the library, on every instruction set.

#include <benchmark/benchmark.h>

#include <filesystem>
#include <set>

#include "octaray/render.h"

namespace {

void render_scene(benchmark::State& state, const std::filesystem::path& file, octaray::Isa isa) {
  const octaray::Scene scene = octaray::load_scene(file);
  octaray::RenderStats stats;
  while (state.KeepRunning()) {
    octaray::TileSink discard;
    stats = octaray::render(scene, discard, {.isa = isa});
  }
  state.counters["rays/s"] = {static_cast<double>(stats.rays), benchmark::Counter::kIsIterationInvariantRate};
  state.counters["out_of_steps"] = static_cast<double>(stats.out_of_steps);
}

}  // namespace

int main(int count, char** words) {
  const std::filesystem::directory_iterator folder(OCTARAY_BENCH_SCENES);
  for (const auto& file : std::set<std::filesystem::path>(begin(folder), end(folder))) {
    for (const octaray::Isa isa : octaray::supported_isas()) {
      const std::string name = file.stem().string() + "/" + octaray::name_of(isa);
      benchmark::RegisterBenchmark(name.c_str(), render_scene, file, isa)
          ->Unit(benchmark::kMillisecond)
          ->UseRealTime();
    }
  }
  benchmark::Initialize(&count, words);
  benchmark::RunSpecifiedBenchmarks();
}
