#include "viewer/screen.h"

namespace octaray::viewer {
namespace {

/// A page that has gone is noticed only when it does not ask again.
constexpr std::chrono::seconds longest_wait(4);
constexpr std::chrono::seconds longest_absence(1);

}  // namespace

void Screen::change(const nlohmann::json& changes) {
  if (changes.contains("exposure") && changes["exposure"] != status_["exposure"]) ++newest_.picture;
  status_.update(changes);
  ++newest_.version;
  changed_.notify_all();
}

void Screen::report(const nlohmann::json& changes) {
  const std::scoped_lock lock(mutex_);
  change(changes);
}

void Screen::report(const Shot& shot, const nlohmann::json& changes) {
  const std::scoped_lock lock(mutex_);
  if (print_->shot.number == shot.number) change(changes);
}

void Screen::show(Print print, const nlohmann::json& changes) {
  const std::scoped_lock lock(mutex_);
  if (print_ && print_->shot.number > print.shot.number) return;
  print_ = std::make_shared<Print>(std::move(print));
  change(changes);
  ++newest_.picture;
  const auto [width, height] = print_->picture.frame.size;
  change({{"shown_size", {width, height}},
          {"samples", print_->samples},
          {"stage", print_->is_final ? "done" : "refining"}});
}

/// A JPEG is a tenth of the size, which matters through a tunnel.
std::string Screen::encode(std::unique_lock<std::mutex>& lock, bool is_exact) {
  const std::shared_ptr<const Print> print = print_;
  if (!print) return {};
  ImageSettings image = print->shot.scene->image;
  image.exposure = status_.value("exposure", image.exposure);
  lock.unlock();
  return print->shot.layer.encode(
      print->picture, image,
      is_exact || print->is_final || image.transparent ? DisplayFormat::png : DisplayFormat::jpeg);
}

std::string Screen::next(Seen seen) {
  std::unique_lock lock(mutex_);
  ++waiting_pages_;
  changed_.notify_all();
  changed_.wait_for(lock, longest_wait, [&] { return newest_.version != seen.version; });
  --waiting_pages_;
  last_asked_ = Clock::now();
  nlohmann::json status = status_;
  status.update({{"version", newest_.version}, {"picture", newest_.picture}});
  std::string picture;
  try {
    if (newest_.picture != seen.picture) picture = encode(lock, false);
  } catch (const Error& error) {
    status["error"] = error.what();
  }
  return status.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n' + picture;
}

std::string Screen::saved_picture() {
  std::unique_lock lock(mutex_);
  return encode(lock, true);
}

bool Screen::has_watchers() const {
  return waiting_pages_ > 0 || Clock::now() - last_asked_ < longest_absence;
}

bool Screen::is_watched() {
  const std::scoped_lock lock(mutex_);
  return has_watchers();
}

void Screen::wait_until_watched(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, stop, [this] { return has_watchers(); });
}

}  // namespace octaray::viewer
