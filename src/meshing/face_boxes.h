#pragma once

#include <vector>

#include "math/bounds.h"

namespace octaray::meshing {

/// Boxes around faces, around each run of eight of them, and so on up. Faces that follow each other are
/// close, so it needs no sorting, and a face can change at little cost.
class FaceBoxes {
 public:
  FaceBoxes() = default;
  explicit FaceBoxes(std::vector<Bounds<float>> boxes) : levels_{std::move(boxes)} {
    while (levels_.back().size() > run) {
      std::vector<Bounds<float>> above((levels_.back().size() + run - 1) / run);
      for (std::size_t i = 0; const Bounds<float>& box : levels_.back()) above[i++ / run].include(box);
      levels_.push_back(std::move(above));
    }
  }

  [[nodiscard]] bool empty() const { return levels_.empty(); }

  /// An empty box removes the face.
  void set(std::size_t face, const Bounds<float>& box) {
    levels_.front()[face] = box;
    for (std::size_t level = 1; level < levels_.size(); ++level) levels_[level][face /= run].include(box);
  }

  const Bounds<float>& operator[](std::size_t face) const { return levels_.front()[face]; }
  static bool overlap(const Bounds<float>& a, const Bounds<float>& b) {
    return largest(max(a.low - b.high, b.low - a.high)) <= 0;
  }

  void for_each_in(const Bounds<float>& region, auto visit) const {
    search(region, levels_.size() - 1, 0, visit);
  }

 private:
  static constexpr std::size_t run = 8;

  void search(const Bounds<float>& region, std::size_t level, std::size_t first, auto& visit) const {
    const std::vector<Bounds<float>>& boxes = levels_[level];
    for (std::size_t i = first; i < std::min(first + run, boxes.size()); ++i) {
      if (!overlap(boxes[i], region)) continue;
      level == 0 ? visit(static_cast<std::uint32_t>(i)) : search(region, level - 1, i * run, visit);
    }
  }

  std::vector<std::vector<Bounds<float>>> levels_;
};

}  // namespace octaray::meshing
