#pragma once

#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <nlohmann/json.hpp>
#include <stop_token>

#include "viewer/shot.h"

namespace octaray::viewer {

/// What the page is to show: the newest picture, and a status. Any thread may call it.
class Screen {
 public:
  /// A picture of a shot, with how far it has come.
  struct Print {
    Shot shot;
    Picture picture;
    int samples = 0;
    bool is_final = false;
  };
  /// What a page has seen so far. Both numbers start above 0.
  struct Seen {
    std::uint64_t version = 0;
    std::uint64_t picture = 0;
  };

  /// Sets some keys of the status. Its `exposure` is that of the picture.
  void report(const nlohmann::json& changes);
  /// The same for a shot, unless a later one has been shown.
  void report(const Shot& shot, const nlohmann::json& changes);
  void show(Print print, const nlohmann::json& changes);

  /// Waits a few seconds for something new. Gives the status as a line of JSON, and then the picture if that
  /// is new.
  std::string next(Seen seen);
  /// As a PNG, or empty if there is none yet.
  std::string saved_picture();

  /// Whether a page has asked for news just now.
  bool is_watched();
  void wait_until_watched(const std::stop_token& stop);

 private:
  using Clock = std::chrono::steady_clock;

  void change(const nlohmann::json& changes);
  [[nodiscard]] bool has_watchers() const;
  std::string encode(std::unique_lock<std::mutex>& lock, bool is_exact);

  std::mutex mutex_;
  std::condition_variable_any changed_;
  nlohmann::json status_ = nlohmann::json::object();
  std::shared_ptr<const Print> print_;
  Seen newest_{1, 0};
  int waiting_pages_ = 0;
  Clock::time_point last_asked_;
};

}  // namespace octaray::viewer
