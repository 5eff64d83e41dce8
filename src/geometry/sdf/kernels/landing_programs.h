#pragma once

#include <vector>

#include "geometry/sdf/kernels/cell_tree.h"

namespace octaray::sdf {

/// Numbers the programs that rays land in, so that a hit can name its own. The tree's cells come first, and
/// then the shorter programs that cones have pruned from those.
class LandingPrograms {
 public:
  explicit LandingPrograms(const CellTree& tree) : tree_(tree) {}

  void clear() { count_ = 0; }
  [[nodiscard]] std::size_t size() const { return tree_.cell_count() + count_; }

  std::uint32_t add(const Program& program) {
    if (count_ == 0 || pruned_[count_ - 1].code != program.code) {
      if (count_ == pruned_.size()) pruned_.emplace_back();
      pruned_[count_++] = program;
    }
    return static_cast<std::uint32_t>(size() - 1);
  }

  const Program& operator[](std::uint32_t number) const {
    return number < tree_.cell_count() ? tree_.program(number) : pruned_[number - tree_.cell_count()];
  }

 private:
  const CellTree& tree_;
  std::vector<Program> pruned_;  ///< Those past the count are kept for their memory.
  std::size_t count_ = 0;
};

}  // namespace octaray::sdf
