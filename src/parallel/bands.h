#pragma once

#include <condition_variable>
#include <cstddef>
#include <functional>
#include <map>
#include <mutex>
#include <vector>

#include "octaray/render.h"

namespace octaray {

/// Gathers tiles, which finish in any order, into bands of rows, and hands those on from top to bottom. The
/// thread that completes a band writes it while the others render. Memory is bounded: a tile that is too
/// far ahead of the oldest open band waits.
class Bands {
 public:
  using Writer = std::function<void(int top, int bottom, const std::byte* rows)>;
  using Filler = std::function<void(std::byte* first_pixel, std::size_t row_bytes)>;

  Bands(const Rect& window, std::size_t pixel_bytes, Writer writer);

  /// `area` is the part of a tile within the window, and `fill` encodes it. Safe from many threads.
  void add(const Rect& area, const Filler& fill);
  /// Drops all later tiles, and wakes those that wait.
  void abandon();

 private:
  struct Band {
    std::vector<std::byte> rows;
    std::size_t missing_pixels;
  };

  [[nodiscard]] Rect area_of(int band) const;

  Rect window_;
  std::size_t pixel_bytes_;
  std::size_t row_bytes_;
  int most_open_;
  Writer writer_;

  std::mutex mutex_;
  std::condition_variable advanced_;
  std::map<int, Band> open_;
  std::vector<std::vector<std::byte>> spare_rows_;
  int oldest_;
  bool writing_ = false;
  bool abandoned_ = false;
};

}  // namespace octaray
