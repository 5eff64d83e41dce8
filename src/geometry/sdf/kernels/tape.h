#pragma once

#include <optional>
#include <vector>

#include "geometry/sdf/kernels/distances.h"
#include "geometry/sdf/kernels/double_evaluator.h"

namespace octaray::sdf {

struct Interval {
  Float low;
  Float high;

  [[nodiscard]] Interval negated() const { return {-high, -low}; }
  [[nodiscard]] Interval times(float factor) const {
    const Interval scaled{low * abs(factor), high * abs(factor)};
    return factor < 0 ? scaled.negated() : scaled;
  }
};

/// The range of every instruction of a program over a region, with a different region in each lane.
class Tape {
 public:
  explicit Tape(std::size_t depth) : frames_(depth), doubles_(depth) {}

  /// The regions are balls. Returns the range of the result.
  Interval record(std::span<const Node> nodes, const Program& program, const Float3& center, Float radius);

  /// The regions are points, and each range is the value that a ray sees there.
  void record_points(std::span<const Node> nodes, const Program& program, const Float3& points,
                     Float seam_room);

  /// The region is everything more than `margin` outside the field's core.
  void record_beyond_core(std::span<const Node> nodes, const Program& program, float margin);

  [[nodiscard]] const Interval& range(std::size_t position) const { return ranges_[position]; }
  /// Where the instructions that feed this one begin.
  [[nodiscard]] std::size_t start(std::size_t position) const { return starts_[position]; }
  /// A combiner's second operand is the instruction before it.
  [[nodiscard]] std::size_t first_operand(std::size_t position) const { return starts_[position - 1] - 1; }
  /// For the instruction that enters a warp: the lanes whose region holds several copies of the shape.
  [[nodiscard]] Mask holds_several_copies(std::size_t position) const { return ranges_[position].low > 0.0F; }
  /// For a fractal recorded with no radius: how near its orbit came to the origin.
  [[nodiscard]] Float orbit_trap(std::size_t position) const { return sqrt(note(position).x); }
  /// For GLSL: runs another of its functions at the centre.
  void run_at(const Node& node, std::size_t position, const glsl::Routine& routine, Float* results) {
    node.doubles ? doubles_.run_at(position, routine, results) : run_on(routine, &note(position), results, 1);
  }

 private:
  struct Ball {
    Float3 center;
    Float radius;
  };
  struct Note {
    std::size_t position;
    Float3 value;
  };

  [[nodiscard]] const Float3& note(std::size_t position) const;
  void resize(const Program& program);
  void link(Role role, std::size_t position);
  template <class K>
  Float primitive_value(const K& kernel, const Node& node, std::size_t position);
  template <class K>
  Interval range_of(const K& kernel, const Node& node, std::size_t position);

  std::vector<Interval> ranges_;
  std::vector<std::uint32_t> starts_;
  std::vector<Ball> frames_;
  std::size_t frame_ = 0;
  std::vector<Note> notes_;
  std::optional<Float> seam_room_;
  DoubleEvaluator doubles_;
};

}  // namespace octaray::sdf
