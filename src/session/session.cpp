#include "octaray/session.h"

#include <algorithm>
#include <utility>

#include "film/denoiser.h"
#include "film/tile_grid.h"
#include "output/write_frame.h"
#include "scene/validate.h"
#include "session/memory_sink.h"
#include "session/scheduler.h"
#include "world/picking.h"

namespace octaray {

/// The films of all a frame's tiles.
struct FrameFilm {
  struct Part {
    std::unique_ptr<TileFilm> film;
    int samples = 0;  ///< After a cancelled call, some have more than the frame.
  };

  Frame frame;
  TileGrid grid;
  Isa isa;
  std::vector<Part> parts = std::vector<Part>(grid.size());
  int samples = 0;
};

struct Session::State {
  explicit State(Scene first) : scene(std::move(first)) {}

  Scene scene;
  Renderer renderer{scene};
  std::optional<FrameFilm> film;
  bool has_own_camera = false;  ///< Then the scene's keyframes no longer move it.
};

Session::Session(Scene scene) : state_(std::make_unique<State>(std::move(scene))) { validate(state_->scene); }
Session::Session(Session&& other) noexcept = default;
Session& Session::operator=(Session&& other) noexcept = default;
Session::~Session() = default;

const Scene& Session::scene() const { return state_->scene; }

void Session::update(Scene scene) {
  validate(scene);
  state_->film.reset();
  state_->scene = std::move(scene);
  state_->has_own_camera = false;
  state_->renderer.scene_changed();
}

void Session::set_camera(const Camera& camera) {
  Scene only_camera;
  only_camera.file = state_->scene.file;
  only_camera.image.size = state_->scene.image.size;
  only_camera.camera = camera;
  validate(only_camera);
  state_->film.reset();
  Scene& scene = state_->scene;
  const bool sees_motion = scene.camera.shutter > 0 || camera.shutter > 0 || scene.image.has(Pass::motion);
  scene.camera = camera;
  if (scene.animate && !std::exchange(state_->has_own_camera, true)) {
    scene.animate = [all = scene.animate](Scene& instant) {
      const Camera own = instant.camera;
      all(instant);
      instant.camera = own;
    };
  }
  sees_motion ? state_->renderer.scene_changed() : state_->renderer.camera_changed();
}

RenderStats Session::add_samples(int count, const RenderOptions& options) {
  if (count < 1) throw Error("the number of samples to add must be at least 1");
  const ImageSettings& image = state_->scene.image;
  const Frame frame = frame_for(state_->scene, options.crop);
  const Isa isa = chosen_isa(options);
  if (!state_->film || state_->film->frame.window != frame.window || state_->film->isa != isa)
    state_->film = FrameFilm{frame, {frame, with_overscan(image)}, isa};
  FrameFilm& film = *state_->film;
  const int goal = film.samples + std::min(count, image.samples - film.samples);
  TileSink nowhere;
  RenderStats stats = state_->renderer.run(frame.tile_size, options, [&](Crew& crew) {
    run_in_order(film.parts.size(), nowhere, options, [&](std::size_t index) {
      FrameFilm::Part& part = film.parts[index];
      if (part.samples >= goal) return;
      // A copy takes the samples, so that cancelling leaves no half-finished wave behind.
      std::unique_ptr<TileFilm> next = crew.worker().new_film();
      if (part.film) next->add(*part.film);
      crew.worker().expose(*next, film.grid[index], part.samples, goal);
      part = {std::move(next), goal};
    });
  });
  film.samples = goal;
  stats.tiles = film.parts.size();
  return stats;
}

int Session::samples() const { return state_->film ? state_->film->samples : 0; }

Picture Session::picture(const RenderOptions& options) { return develop(options, true); }
Picture Session::noisy_picture(const RenderOptions& options) { return develop(options, false); }

Picture Session::develop(const RenderOptions& options, bool may_denoise) {
  if (!state_->film || state_->film->samples == 0) throw Error("the film has no samples yet");
  const FrameFilm& film = *state_->film;
  RenderOptions own = options;
  own.isa = film.isa;
  Picture picture;
  MemorySink memory(picture);
  const auto denoiser = may_denoise ? denoiser_for(state_->scene.image, own, memory) : nullptr;
  TileSink& sink = denoiser ? *denoiser : memory;
  sink.begin(film.frame);
  picture.stats = state_->renderer.run(film.frame.tile_size, own, [&](Crew& crew) {
    run_in_order(film.parts.size(), sink, own, [&](std::size_t index) {
      sink.write(crew.worker().develop(*film.parts[index].film, film.grid[index]));
    });
  });
  return picture;
}

Camera Session::camera(const RenderOptions& options) {
  return stated_camera(state_->scene.camera,
                       Viewpoint(state_->scene, state_->renderer.prepare(options).objects.subject));
}

Pick Session::pick(Vec2<double> place, const RenderOptions& options) {
  const World& world = state_->renderer.world(options);
  return pick_at(world, state_->renderer.prepare(options).placed, place);
}

std::optional<double> Session::clearance(const RenderOptions& options) {
  return state_->renderer.world(options).lookouts.back().clearance();
}

RenderStats Session::render(TileSink& sink, const RenderOptions& options) {
  return state_->renderer.render(sink, options);
}

RenderStats Session::render_to_files(const std::vector<std::filesystem::path>& files,
                                     const FileOptions& options) {
  return write_frame(state_->renderer, files, options);
}

}  // namespace octaray
