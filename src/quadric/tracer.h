#pragma once

#include <array>
#include <vector>

#include "quadric/quadric_set.h"
#include "ray/cone.h"

namespace octaray::quadric {

/// Traces blocks of rays against the analytic objects. One serves one thread.
class Tracer {
 public:
  explicit Tracer(const QuadricSet& set);

  void trace(const Query& blocks, const Sheaf& sheaf);

 private:
  struct Pending {
    float enter;
    std::uint32_t link;
  };
  /// The nearest ball of each ray, so that its normal is found once, at the end. A radius of 0 is none.
  struct NearestBall {
    Float3 center;
    Float radius;
  };

  void walk(const auto& probe, const float& far, auto visit_leaf);
  bool trace_together(const Query& blocks, const Sheaf& sheaf, const Cone& hull, unsigned members);
  void trace_alone(const Query& blocks, std::size_t packet);
  void meet_entry(const Query& blocks, std::size_t first, std::size_t end, const LeafEntry& entry);
  void meet_ball(const Query& blocks, std::size_t first, std::size_t end, const LeafEntry& entry);
  void meet(const Query& blocks, std::size_t packet, const Analytic& analytic);

  const QuadricSet& set_;
  std::vector<Pending> stack_;
  std::array<NearestBall, sheaf_packets> nearest_{};
};

}  // namespace octaray::quadric
