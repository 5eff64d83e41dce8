#pragma once

#include <bit>

#include "octaray/render.h"

namespace octaray {

/// The tiles that touch a frame's window, in reading order.
class TileGrid {
 public:
  /// Tiles end at the right and bottom of `whole`, whatever the window.
  TileGrid(const Frame& frame, const Rect& whole)
      : whole_(whole),
        shift_(std::countr_zero(static_cast<unsigned>(frame.tile_size))),
        first_{frame.window.x >> shift_, frame.window.y >> shift_},
        across_(static_cast<std::size_t>(((frame.window.right() - 1) >> shift_) - first_.x + 1)),
        down_(static_cast<std::size_t>(((frame.window.bottom() - 1) >> shift_) - first_.y + 1)) {}

  [[nodiscard]] std::size_t size() const { return across_ * down_; }
  [[nodiscard]] Rect operator[](std::size_t index) const {
    const int side = 1 << shift_;
    const int x = (first_.x + static_cast<int>(index % across_)) * side;
    const int y = (first_.y + static_cast<int>(index / across_)) * side;
    return {x, y, std::min(side, whole_.right() - x), std::min(side, whole_.bottom() - y)};
  }

 private:
  Rect whole_;
  int shift_;
  Vec2<int> first_;
  std::size_t across_;
  std::size_t down_;
};

}  // namespace octaray
