#include "parallel/bands.h"

#include <algorithm>
#include <utility>

namespace octaray {
namespace {

/// A multiple of every tile size, and tall enough for an EXR's blocks to be compressed in parallel.
constexpr int band_bits = 6;
constexpr int band_height = 1 << band_bits;
constexpr std::size_t memory_budget = std::size_t{128} << 20;

std::size_t pixels_in(const Rect& area) {
  return static_cast<std::size_t>(area.width) * static_cast<std::size_t>(area.height);
}

}  // namespace

Bands::Bands(const Rect& window, std::size_t pixel_bytes, Writer writer)
    : window_(window),
      pixel_bytes_(pixel_bytes),
      row_bytes_(pixel_bytes * static_cast<std::size_t>(window.width)),
      most_open_(static_cast<int>(std::max<std::size_t>(2, memory_budget / (row_bytes_ * band_height)))),
      writer_(std::move(writer)),
      oldest_(window.y >> band_bits) {}

Rect Bands::area_of(int band) const {
  return window_.overlap({window_.x, band * band_height, window_.width, band_height});
}

void Bands::add(const Rect& area, const Filler& fill) {
  const int number = area.y >> band_bits;
  const Rect whole = area_of(number);
  std::unique_lock lock(mutex_);
  advanced_.wait(lock, [&] { return abandoned_ || number < oldest_ + most_open_; });
  if (abandoned_) return;
  const auto [entry, is_new] = open_.try_emplace(number, Band{{}, pixels_in(whole)});
  Band& band = entry->second;
  if (is_new && !spare_rows_.empty()) {
    band.rows = std::move(spare_rows_.back());
    spare_rows_.pop_back();
  }
  if (is_new) band.rows.resize(pixels_in(whole) * pixel_bytes_);

  lock.unlock();
  fill(&band.rows[static_cast<std::size_t>(area.y - whole.y) * row_bytes_ +
                  static_cast<std::size_t>(area.x - whole.x) * pixel_bytes_],
       row_bytes_);
  lock.lock();
  band.missing_pixels -= pixels_in(area);

  // If the writer throws, `writing_` stays set: a format library that has failed is not called again.
  while (!writing_ && !abandoned_ && open_.contains(oldest_) && open_.at(oldest_).missing_pixels == 0) {
    auto finished = open_.extract(oldest_);
    writing_ = true;
    lock.unlock();
    writer_(area_of(finished.key()).y, area_of(finished.key()).bottom(), finished.mapped().rows.data());
    lock.lock();
    writing_ = false;
    spare_rows_.push_back(std::move(finished.mapped().rows));
    ++oldest_;
    advanced_.notify_all();
  }
}

void Bands::abandon() {
  const std::scoped_lock lock(mutex_);
  abandoned_ = true;
  advanced_.notify_all();
}

}  // namespace octaray
