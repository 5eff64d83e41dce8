#pragma once

#include <array>
#include <span>
#include <utility>
#include <vector>

#include "simd/simd.h"

namespace octaray::sdf {

/// A cell's program runs on a whole packet, so scattered points are first sorted by their cells.
class CellBins {
 public:
  /// A point's number counts the lanes of all packets.
  void add(std::uint32_t cell, std::size_t packet, Mask chosen) {
    if (first_.size() <= cell) first_.resize(cell + 1, no_point);
    if (next_.size() <= packet * lanes) next_.resize((packet + 1) * lanes);
    if (first_[cell] == no_point) waiting_cells_.push_back(cell);
    for_each_lane(chosen, [&](int at) {
      const auto point = static_cast<std::uint32_t>(packet * lanes) + static_cast<std::uint32_t>(at);
      next_[point] = std::exchange(first_[cell], point);
    });
  }

  /// Empties them, by calling `visit(cell, numbers)` with up to a packet of points at a time.
  void take(auto visit) {
    for (const std::uint32_t cell : waiting_cells_) {
      for (std::uint32_t next = std::exchange(first_[cell], no_point); next != no_point;) {
        std::array<std::uint32_t, lanes> numbers;
        std::size_t filled = 0;
        for (; filled < lanes && next != no_point; next = next_[next]) numbers[filled++] = next;
        visit(cell, std::span<const std::uint32_t>(numbers.data(), filled));
      }
    }
    waiting_cells_.clear();
  }

 private:
  static constexpr std::uint32_t no_point = 0xffffffffU;

  /// A linked list for each cell.
  std::vector<std::uint32_t> first_;
  std::vector<std::uint32_t> next_;
  std::vector<std::uint32_t> waiting_cells_;
};

}  // namespace octaray::sdf
