#pragma once

#include <filesystem>
#include <thread>

#include "cli/watched_files.h"
#include "viewer/action.h"
#include "viewer/adjustments.h"
#include "viewer/drafter.h"
#include "viewer/refiner.h"

namespace octaray::viewer {

/// Turns the page's actions, and changes to the files, into shots. One that fails is reported and taken back.
class Director {
 public:
  Director(std::filesystem::path file, std::vector<Override> overrides, const RenderOptions& options,
           Screen& screen);

  /// Any thread may call it. Gives the number that the status will have for `answered` once they are shown.
  std::uint64_t ask(const std::vector<Action>& actions);

 private:
  /// All that a failure takes back.
  struct Take {
    std::optional<SceneFile> file{};
    std::shared_ptr<const Scene> loaded{};
    Adjustments adjustments{};
    Shot shot{};
    nlohmann::json facts = nlohmann::json::object();  ///< For the status, of the shot's scene.
  };

  void run(const std::stop_token& stop);
  void reload();
  void answer(const std::vector<Action>& actions);
  /// Returns whether the shot has changed.
  bool apply(const Action& action);
  void move_camera(const Action& action);
  void inspect(Vec2<double> place);
  void restage();
  void place_camera();
  void attend_draft(const std::stop_token& has_ended);
  void shoot();
  [[nodiscard]] nlohmann::json status();

  std::filesystem::path path_;
  std::vector<Override> overrides_;
  Screen& screen_;
  cli::WatchedFiles files_;
  bool are_files_newer_ = false;
  std::atomic<bool> is_given_up_ = false;
  Drafter drafter_;
  Refiner refiner_;
  Take take_;
  std::string file_error_;
  nlohmann::json picked_;
  std::uint64_t shots_ = 0;
  std::uint64_t answered_ = 0;

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::vector<Action> waiting_;
  std::uint64_t asked_ = 0;
  std::jthread thread_;
};

}  // namespace octaray::viewer
