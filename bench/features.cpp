// Times each scene of bench/scenes through the library, on every instruction set, and then camera moves.

#include <benchmark/benchmark.h>

#include <cmath>
#include <filesystem>
#include <random>
#include <set>

#include "octaray/session.h"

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

/// Each move orbits the origin, and is timed until one tile of the new view has a sample.
void move_camera(benchmark::State& state, const octaray::Scene& scene) {
  const octaray::RenderOptions one_pixel{.crop = octaray::Rect{0, 0, 1, 1}};
  octaray::Session session(scene);
  state.counters["first_prepare_s"] = session.add_samples(1, one_pixel).prepare_seconds;
  octaray::Camera camera = scene.camera;
  double longest = 0;
  for (double angle = 0; state.KeepRunning(); angle += 0.1) {
    camera.position = {6 * std::sin(angle), 2, 6 * std::cos(angle)};
    session.set_camera(camera);
    longest = std::max(longest, session.add_samples(1, one_pixel).prepare_seconds);
  }
  state.counters["longest_prepare_s"] = longest;
}

octaray::Scene figure() { return octaray::load_scene(OCTARAY_BENCH_SCENES "/../../scenes/figure.yaml"); }

/// A million points, with a ball or the figure at each.
octaray::Scene crowd(bool of_figures) {
  const auto points = std::make_shared<octaray::object::Particles>();
  std::mt19937 random(1);
  std::uniform_real_distribution<float> place(-200, 200);
  while (points->centers.size() < 1'000'000)
    points->centers.push_back({place(random), place(random), place(random)});
  octaray::Scene scene = figure();
  scene.objects.resize(1);  // The fox, without its plinth and its walls.
  scene.objects = {of_figures
                       ? octaray::Object{octaray::object::Copies{{scene.objects}, "points.ply", points}}
                       : octaray::Object{octaray::object::Spheres{"points.ply", 0.5, points}}};
  return scene;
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
  for (const auto& [name, scene] : {std::pair("camera-move/figure", figure()),
                                    {"camera-move/particles", crowd(false)},
                                    {"camera-move/copies", crowd(true)}})
    benchmark::RegisterBenchmark(name, move_camera, scene)->Unit(benchmark::kMillisecond)->UseRealTime();
  benchmark::Initialize(&count, words);
  benchmark::RunSpecifiedBenchmarks();
}
