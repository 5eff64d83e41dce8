#include "viewer/drafter.h"

#include <algorithm>
#include <utility>

#include "cli/preview_size.h"
#include "parallel/parallel.h"
#include "parallel/stopwatch.h"
#include "viewer/smoothing.h"

namespace octaray::viewer {
namespace {

/// The browser and the network need the rest of a tenth of a second.
constexpr double draft_seconds = 0.04;
/// Another size means preparing again, so it is kept until it is this many times too large or too small.
constexpr double loosest_fit = 1.5;
constexpr double fewest_pixels = 1500;

double pixels_of(const Scene& scene) { return 1.0 * scene.image.size.x * scene.image.size.y; }

/// One sample could not show a blur.
Camera as_pinhole(Camera camera) {
  camera.shutter = camera.aperture = 0;
  camera.f_stop.reset();
  return camera;
}

/// A plate would be blurred along with the light.
bool is_smoothed(const Scene& scene) {
  return !scene.shader && !scene.plate && scene.integrator.type == Method::path && scene.image.passes.empty();
}

Scene draft_of(const Scene& whole, double pixels) {
  // What buffers hold depends on their size, and another size would run all their frames again.
  const bool keeps_size = whole.shader && !whole.shader->buffers.empty();
  Scene draft = keeps_size ? whole : cli::shrunk_to(pixels, whole);
  draft.image.samples = 1;
  draft.image.denoise = false;
  draft.camera = as_pinhole(whole.camera);
  if (is_smoothed(whole)) add_smoothing_guides(draft.image);
  return draft;
}

}  // namespace

void Drafter::take(const std::shared_ptr<const Scene>& scene) {
  if (scene == whole_ && small_) return;
  if (std::exchange(whole_, scene) != scene) camera_.reset();
  small_ = std::make_shared<Scene>(draft_of(*scene, pixels_));
}

Camera Drafter::camera_of(const std::shared_ptr<const Scene>& scene) {
  take(scene);
  if (!camera_) {
    camera_ = session_.look(small_, std::nullopt).camera(options_);
    const Camera& own = scene->camera;
    std::tie(camera_->shutter, camera_->aperture, camera_->f_stop) =
        std::tie(own.shutter, own.aperture, own.f_stop);
  }
  return *camera_;
}

Session& Drafter::session_for(const Shot& shot) {
  take(shot.scene);
  return session_.look(small_, shot.camera.transform(as_pinhole));
}

Picture Drafter::draft(const Shot& shot) {
  take(shot.scene);
  Session& session = session_.set(small_, shot.camera.transform(as_pinhole));
  const double seconds = session.add_samples(1, options_).render_seconds;
  const Stopwatch clock;
  Picture picture = session.picture(options_);
  if (is_smoothed(*shot.scene)) run_on_threads(picture.stats.threads, [&] { picture = smoothed(picture); });
  adapt(seconds + clock.seconds());
  return picture;
}

void Drafter::adapt(double seconds) {
  const double pixels = pixels_of(*small_);
  // One slow draft may have been held up by something else.
  const double per_pixel =
      std::min(seconds / pixels, std::exchange(seconds_, seconds / pixels).value_or(seconds));
  const double affordable = std::min(std::max(draft_seconds / per_pixel, fewest_pixels), pixels_of(*whole_));
  const bool fits =
      affordable * loosest_fit > pixels && affordable < std::min(pixels * loosest_fit, pixels_of(*whole_));
  if (fits || affordable == pixels) return;
  pixels_ = affordable;
  small_.reset();
}

Pick Drafter::pick(const Shot& shot, Vec2<double> place) {
  Session& session = session_for(shot);
  return session.pick({place.x * small_->image.size.x, place.y * small_->image.size.y}, options_);
}

std::optional<double> Drafter::clearance(const Shot& shot) { return session_for(shot).clearance(options_); }

}  // namespace octaray::viewer
