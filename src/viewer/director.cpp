#include "viewer/director.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "math/vector.h"

namespace octaray::viewer {
namespace {

using Verb = Action::Verb;

constexpr std::chrono::milliseconds pause_between_looks(100);
constexpr std::chrono::milliseconds longest_quick_draft(400);
/// For a scene that does not say how long it is.
constexpr double usual_seconds = 10;
/// In radians, for a drag across the picture's height.
constexpr double turn_per_height = std::numbers::pi;

RenderOptions cancelled_by(const std::atomic<bool>& flag, RenderOptions options) {
  options.cancel = &flag;
  return options;
}

nlohmann::json facts_of(const Scene& scene, const SceneFile& file) {
  constexpr std::array kinds{"real", "whole", "flag"};
  auto uniforms = nlohmann::json::array();
  for (const auto& [name, kind, value] : uniforms_of(scene))
    uniforms.push_back({{"name", name},
                        {"kind", kinds[static_cast<std::size_t>(kind)]},
                        {"value", std::vector<double>(value)}});
  const ImageSettings& image = scene.image;
  const double keyed = std::max(file.last_key_frame(image.fps).value_or(0), std::abs(scene.camera.turntable));
  return {{"size", {image.size.x, image.size.y}},
          {"most_samples", image.samples},
          {"frame", image.frame},
          {"last_frame", std::ceil(keyed > 1 ? keyed : usual_seconds * image.fps)},
          {"fps", image.fps},
          {"is_shader", scene.shader.has_value()},
          {"uniforms", uniforms}};
}

}  // namespace

Director::Director(std::filesystem::path file, std::vector<Override> overrides, const RenderOptions& options,
                   Screen& screen)
    : path_(std::move(file)),
      overrides_(std::move(overrides)),
      screen_(screen),
      drafter_(cancelled_by(is_given_up_, options)),
      refiner_(screen, options) {
  files_.add({path_});
  screen_.report(
      {{"file", path_.filename().string()}, {"can_denoise", has_denoiser()}, {"stage", "loading"}});
  thread_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
}

std::uint64_t Director::ask(const std::vector<Action>& actions) {
  const std::scoped_lock lock(mutex_);
  waiting_.append_range(actions);
  changed_.notify_all();
  return ++asked_;
}

void Director::run(const std::stop_token& stop) {
  reload();
  while (!stop.stop_requested()) {
    screen_.wait_until_watched(stop);
    std::unique_lock lock(mutex_);
    const bool is_asked =
        changed_.wait_for(lock, stop, pause_between_looks, [this] { return asked_ > answered_; });
    const std::vector<Action> actions = std::exchange(waiting_, {});
    answered_ = asked_;
    lock.unlock();
    is_given_up_ = false;
    if (is_asked) answer(actions);
    if (!std::exchange(are_files_newer_, false) && !files_.has_changed()) continue;
    files_.wait_until_still();
    is_given_up_ = false;
    reload();
  }
}

void Director::reload() {
  const Take before = take_;
  try {
    auto [file, scene] = cli::load_watched(path_, overrides_, take_.adjustments.frame, files_);
    refiner_.refine({});
    take_.file = std::move(file);
    take_.loaded = std::make_shared<Scene>(std::move(scene));
    if (before.loaded) take_.adjustments.yield_to(*before.loaded, *take_.loaded);
    take_.facts["notices"] = take_.loaded->notices;
    file_error_.clear();
    picked_ = nullptr;
    restage();
    shoot();
  } catch (const Cancelled&) {
    screen_.report({{"answered", answered_}});
  } catch (const std::exception& error) {
    take_ = before;
    file_error_ = error.what();
    screen_.report({{"error", file_error_}, {"stage", "done"}});
    if (take_.loaded) refiner_.refine(take_.shot);
  }
}

void Director::answer(const std::vector<Action>& actions) {
  if (!take_.loaded) return screen_.report({{"answered", answered_}});
  const Take before = take_;
  try {
    bool has_changed = false;
    for (const Action& action : actions) has_changed = apply(action) || has_changed;
    has_changed ? shoot() : screen_.report(status());
  } catch (const Cancelled&) {
    screen_.report({{"answered", answered_}});
  } catch (const std::exception& error) {
    take_ = before;
    screen_.report({{"answered", answered_}, {"error", error.what()}, {"stage", "done"}});
    refiner_.refine(take_.shot);
  }
}

bool Director::apply(const Action& action) {
  Adjustments& adjustments = take_.adjustments;
  const std::vector<double>& n = action.numbers;
  if (action.verb != Verb::inspect && action.verb != Verb::expose) refiner_.refine({});
  switch (action.verb) {
    case Verb::inspect: inspect({n[0], n[1]}); return false;
    case Verb::expose: adjustments.exposure = n[0]; return false;
    case Verb::focus:
      if (const Pick seen = drafter_.pick(take_.shot, {n[0], n[1]}); seen.distance)
        adjustments.focusing.point = seen.origin + seen.direction * *seen.distance;
      place_camera();
      return true;
    case Verb::aperture:
      adjustments.focusing.aperture = std::max(n[0], 0.0);
      place_camera();
      return true;
    case Verb::home:
      adjustments.pose.reset();
      adjustments.focusing = {};
      break;
    case Verb::show: adjustments.layer = Layer::named(action.name); break;
    case Verb::denoise: adjustments.denoises = n[0] != 0 && has_denoiser(); break;
    case Verb::mouse: adjustments.mouse = {n[0], n[1], n[2], n[3]}; break;
    case Verb::seek:
      adjustments.frame = static_cast<int>(n[0]);
      take_.loaded = std::make_shared<Scene>(take_.file->at_frame(adjustments.frame));
      break;
    case Verb::uniform:
      for (const Uniform& declared : uniforms_of(*take_.loaded)) {
        if (declared.name == action.name)
          adjustments.uniforms[action.name] = {{n.begin(), n.begin() + std::ssize(declared.value)}};
      }
      break;
    default: move_camera(action); return true;
  }
  restage();
  return true;
}

void Director::move_camera(const Action& action) {
  const Shot& shot = take_.shot;
  const std::vector<double>& n = action.numbers;
  Pose pose = take_.adjustments.pose.value_or(Pose(drafter_.camera_of(shot.scene)));
  const auto pick = [&](double x, double y) { return drafter_.pick(shot, {x, y}); };
  const auto angles = [&](double turn) {
    const auto [width, height] = shot.scene->image.size;
    return Vec2{turn * n[0] * width / height, turn * n[1]};
  };
  switch (action.verb) {
    case Verb::orbit: pose.orbit(angles(turn_per_height)); break;
    case Verb::turn: pose.turn(angles(turn_per_height / 2)); break;
    case Verb::pan: pose.pan(pick(n[0], n[1]), pick(n[0] + n[2], n[1] + n[3])); break;
    case Verb::zoom: pose.zoom(pick(n[0], n[1]), std::exp(-std::clamp(n[2], -2.0, 2.0))); break;
    default: pose.fly({n[0], n[1], n[2]}, drafter_.clearance(shot), pick(0.5, 0.5));
  }
  picked_ = nullptr;
  take_.adjustments.pose = pose;
  place_camera();
}

void Director::inspect(Vec2<double> place) {
  const Pick seen = drafter_.pick(take_.shot, place);
  picked_ = nullptr;
  if (!seen.distance) return;
  picked_ = {{"name", seen.name},
             {"material", seen.material},
             {"file", std::filesystem::path(seen.location.source).filename().string()},
             {"line", seen.location.line},
             {"distance", *seen.distance}};
}

void Director::restage() {
  take_.shot.scene = std::make_shared<Scene>(take_.adjustments.applied_to(*take_.loaded));
  take_.shot.layer = take_.adjustments.layer;
  take_.facts.update(facts_of(*take_.shot.scene, *take_.file));
  place_camera();
}

void Director::place_camera() {
  const std::optional<Pose>& pose = take_.adjustments.pose;
  const Focusing& focusing = take_.adjustments.focusing;
  take_.shot.camera.reset();
  if (!pose && !focusing.point && !focusing.aperture) return;
  const Camera own = drafter_.camera_of(take_.shot.scene);
  take_.shot.camera = focusing.applied_to(pose ? pose->applied_to(own) : own);
}

/// A draft can take any time, as when a shader's buffers have many frames to go through. Then another frame,
/// or a saved file, gives it up.
void Director::attend_draft(const std::stop_token& has_ended) {
  std::unique_lock lock(mutex_);
  const auto ends_within = [&](auto time) {
    return changed_.wait_for(lock, has_ended, time, [&] { return has_ended.stop_requested(); });
  };
  if (ends_within(longest_quick_draft)) return;
  screen_.report({{"stage", "loading"}});
  while (!is_given_up_ && !ends_within(pause_between_looks)) {
    are_files_newer_ = files_.has_changed();
    is_given_up_ = are_files_newer_ || std::ranges::contains(waiting_, Verb::seek, &Action::verb);
  }
}

void Director::shoot() {
  Shot& shot = take_.shot;
  std::jthread attendant([this](const std::stop_token& has_ended) { attend_draft(has_ended); });
  nlohmann::json news = status();
  Picture draft = drafter_.draft(shot);
  news["layers"] = take_.facts["layers"] = Layer::names_for(*shot.scene, draft.frame);
  attendant = {};
  shot.number = ++shots_;
  const Scene& scene = *shot.scene;
  const bool is_final = scene.shader && draft.frame.size == scene.image.size && scene.image.samples == 1;
  screen_.show({shot, std::move(draft), is_final ? 1 : 0, is_final}, news);
  if (!is_final) refiner_.refine(shot);
}

nlohmann::json Director::status() {
  const auto& [file, loaded, adjustments, shot, facts] = take_;
  const Camera camera = shot.camera.value_or(drafter_.camera_of(shot.scene));
  const double focus = camera.focus_distance.value_or(length(camera.direction()));
  nlohmann::json all = facts;
  all.update({{"answered", answered_},
              {"error", file_error_},
              {"layer", shot.layer.name},
              {"exposure", adjustments.exposure.value_or(loaded->image.exposure)},
              {"denoises", adjustments.denoises},
              {"has_moved", shot.camera.has_value()},
              {"distance", length(camera.direction())},
              {"aperture", camera.aperture / focus},
              {"picked", picked_},
              {"yaml", adjustments.yaml(*shot.scene, camera)}});
  return all;
}

}  // namespace octaray::viewer
