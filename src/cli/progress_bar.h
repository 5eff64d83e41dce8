#pragma once

#include <chrono>
#include <string>

namespace octaray::cli {

/// Draws on standard error, if that is a terminal, and wipes itself away at the end.
class ProgressBar {
 public:
  ProgressBar() = default;
  ~ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  static bool can_draw();
  void show(double fraction);

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point started_{};
  Clock::time_point drawn_{};
  double fraction_at_start_ = 0;
};

/// Such as "0.25 s", "3 min 05 s" or "2 h 40 min".
std::string format_duration(double seconds);

}  // namespace octaray::cli
