#include "cli/progress_bar.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cmath>

namespace octaray::cli {
namespace {

constexpr const char* wipe_line = "\r\033[K";

}  // namespace

std::string format_duration(double seconds) {
  const long whole = std::lround(seconds);
  if (whole >= 3600) return fmt::format("{} h {:02} min", whole / 3600, whole / 60 % 60);
  if (whole >= 60) return fmt::format("{} min {:02} s", whole / 60, whole % 60);
  return fmt::format("{:.{}f} s", seconds, seconds < 10 ? 2 : 0);
}

bool ProgressBar::can_draw() { return isatty(STDERR_FILENO) != 0; }

ProgressBar::~ProgressBar() {
  if (drawn_ != Clock::time_point()) std::fputs(wipe_line, stderr);
}

void ProgressBar::show(double fraction) {
  constexpr std::size_t width = 30;
  const auto now = Clock::now();
  if (now - drawn_ < std::chrono::milliseconds(100)) return;
  if (started_ == Clock::time_point()) {
    started_ = now;
    fraction_at_start_ = fraction;
  }
  drawn_ = now;
  const double rate = (fraction - fraction_at_start_) / std::chrono::duration<double>(now - started_).count();
  fmt::print(stderr, "{}[{:<{}}] {:3.0f}%  {} left", wipe_line,
             std::string(static_cast<std::size_t>(fraction * width), '#'), width, 100 * fraction,
             rate > 0 ? format_duration((1 - fraction) / rate) : "?");
}

}  // namespace octaray::cli
