#pragma once

#include <array>
#include <optional>
#include <vector>

#include "quadric/quadric_set.h"
#include "ray/cone.h"

namespace octaray::quadric {

/// Traces blocks of rays against the analytic objects. One serves one thread.
class Tracer {
 public:
  explicit Tracer(const QuadricSet& set);

  void trace(const Query& block, const std::optional<Cone>& cone);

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
  bool trace_together(const Query& block, const Cone& cone);
  void trace_alone(const Query& block, std::size_t packet);
  void meet_ball(const Query& block, const LeafEntry& entry);
  void meet(const Query& block, std::size_t packet, const Analytic& analytic);

  const QuadricSet& set_;
  std::vector<Pending> stack_;
  std::array<NearestBall, block_packets> nearest_{};
};

}  // namespace octaray::quadric
