#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "glsl/formula.h"
#include "math/bounds.h"

namespace octaray::sdf {

/// The range of every clause of a formula over each of a few boxes, by interval arithmetic. A flag's lies
/// within 0 and 1. Where a clause is NaN, its range says nothing.
class Ranges {
 public:
  static constexpr std::size_t most_boxes = 32;
  /// A bit for each box.
  using Boxes = std::uint32_t;

  struct Row {
    std::array<float, most_boxes> low;
    std::array<float, most_boxes> high;
  };
  /// In some boxes, a clause may also have this value.
  struct Widening {
    std::uint32_t clause;
    float value;
    Boxes boxes;
  };

  explicit Ranges(const glsl::Formula& formula)
      : formula_(formula), rows_(formula.size()), needs_(formula.size()) {}

  /// The widenings are in the order of their clauses. Returns the range of the result.
  const Row& record(std::span<const Bounds<float>> boxes, std::span<const Widening> widenings = {});
  [[nodiscard]] const Row& operator[](std::size_t clause) const { return rows_[clause]; }
  /// For each clause, the boxes in which it may matter to the result (Keeter, 2020).
  const std::vector<Boxes>& find_needs();

 private:
  void compute(const glsl::Clause& clause, Row& row) const;

  const glsl::Formula& formula_;
  std::vector<Row> rows_;
  std::vector<Boxes> needs_;
};

}  // namespace octaray::sdf
