#include "viewer/refiner.h"

#include <algorithm>

#include "parallel/stopwatch.h"

namespace octaray::viewer {
namespace {

/// Longer than the gaps in a drag.
constexpr std::chrono::milliseconds pause_before_refining(150);
/// Pictures come this often at first, and then once in this share of the time so far, since each changes
/// less.
constexpr double least_seconds_between = 0.2;
constexpr double most_seconds_between = 2;
constexpr double share_between = 0.25;
/// Before the end, denoising takes no more than this share of the time.
constexpr double denoising_share = 0.5;
/// A first guess: for a million pixels on one thread.
constexpr double seconds_to_denoise = 8;

/// How many samples to take before the next picture, after `count` took `seconds` of `all_seconds`.
int next_count(int count, double seconds, double all_seconds) {
  constexpr double most_growth = 4;
  const double wanted = std::clamp(share_between * all_seconds, least_seconds_between, most_seconds_between);
  return static_cast<int>(std::clamp(count * wanted / seconds, 1.0, most_growth * count));
}

}  // namespace

Refiner::Refiner(Screen& screen, RenderOptions options) : screen_(screen), options_(std::move(options)) {
  options_.cancel = &is_stale_;
  thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
}

Refiner::~Refiner() { refine({}); }

void Refiner::refine(std::optional<Shot> shot) {
  const std::scoped_lock lock(mutex_);
  wanted_ = std::move(shot);
  is_stale_ = true;
  changed_.notify_all();
}

void Refiner::run(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, stop, [this] { return wanted_.has_value(); })) {
    is_stale_ = false;
    if (changed_.wait_for(lock, pause_before_refining, [this] { return is_stale_.load(); })) continue;
    const Shot shot = *std::exchange(wanted_, {});
    lock.unlock();
    try {
      converge(shot, stop);
    } catch (const std::exception& error) {
      if (!is_stale_) screen_.report(shot, {{"error", error.what()}, {"stage", "done"}});
    }
    lock.lock();
  }
}

void Refiner::converge(const Shot& shot, const std::stop_token& stop) {
  Session& session = session_.set(shot.scene, shot.camera);
  const ImageSettings& image = shot.scene->image;
  double sampling = 0;
  double since_denoising = 0;
  std::optional<double> denoising;
  for (int count = 1; session.samples() < image.samples;) {
    screen_.wait_until_watched(stop);
    const RenderStats stats = session.add_samples(count, options_);
    sampling += stats.render_seconds;
    since_denoising += stats.render_seconds;
    const double per_sample = stats.render_seconds / count;
    count = next_count(count, stats.render_seconds, sampling);

    const bool is_final = session.samples() == image.samples;
    // A noisy picture never follows a clean one.
    if (!denoising)
      screen_.show({shot, session.noisy_picture(options_), session.samples(), is_final && !image.denoise},
                   nlohmann::json::object());
    const double cost =
        denoising.value_or(seconds_to_denoise * image.size.x * image.size.y / 1e6 / stats.threads);
    const double left = per_sample * (image.samples - session.samples());
    screen_.report(shot, {{"samples", session.samples()}});
    if (!image.denoise || (!is_final && cost > std::min(denoising_share * (since_denoising + cost), left)))
      continue;
    screen_.report(shot, {{"stage", "denoising"}});
    const Stopwatch clock;
    screen_.show({shot, session.picture(options_), session.samples(), is_final}, nlohmann::json::object());
    denoising = clock.seconds();
    since_denoising = 0;
  }
}

}  // namespace octaray::viewer
