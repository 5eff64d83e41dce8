#pragma once

#include <cstdint>
#include <span>
#include <utility>

#include "ray/ray.h"
#include "sdf/chain_packet.h"
#include "sdf/evaluator.h"
#include "sdf/march_limits.h"
#include "sdf/painter.h"

namespace octaray::sdf {

/// Rays on their way through a field.
struct Travellers {
  Float3 origin;
  Float3 direction;
  Float t;
  Float end;  ///< Of the stretch that the current program serves.
  Float far;
  Float steps;
  Word ray;  ///< Its number in the query.
  Word cell;

  [[nodiscard]] Float3 position() const { return origin + direction * t; }
};

/// Travellers within one stretch.
struct Walkers : Travellers {
  Float safe_t;  ///< There is no surface up to here.
  Float last_t;
  Float last_gap;
  Float side;  ///< The sign of the field along the ray, or 0 before the first step.
};

struct WalkerPacket {
  Walkers walkers;
  Mask walking;
  Mask landed;
  Mask started;

  void start(Mask active) {
    walkers.safe_t = walkers.last_t = walkers.t;
    walkers.last_gap = walkers.side = 0.0F;
    walking = started = active;
    landed = Mask(false);
  }

  void resume(const Walkers& under_way, Mask active) { *this = {under_way, active, Mask(false), active}; }
};

/// From this cost on, idle lanes waste more than packing rays together does.
inline constexpr int dear_program = 10;

struct MarchCounts {
  std::uint64_t busy_lanes = 0;
  std::uint64_t issued_lanes = 0;
  std::uint64_t out_of_steps = 0;
};

/// Sphere tracing, a step at a time.
class Stepper {
 public:
  Stepper(const MarchLimits& limits, std::size_t depth);

  /// Takes one step with every ray that is walking, in at most `batch_packets`, and counts those that still
  /// are.
  int step(std::span<const Node> nodes, const Program& program, std::span<WalkerPacket> packets);
  /// The same, with a chain for each packet.
  int step(std::span<const ChainPacket> chains, std::span<WalkerPacket> packets);

  /// Describes the surface where rays have landed.
  void describe(std::span<const Node> nodes, const Program& program, const Travellers& rays, HitPacket& hit);

  [[nodiscard]] const MarchLimits& limits() const { return limits_; }
  MarchCounts take_counts() { return std::exchange(counts_, {}); }

 private:
  int advance(WalkerPacket& packet, const Float3& p, Float value, const Program& traits);

  MarchLimits limits_;
  Evaluator<Float> distances_;
  Evaluator<Dual> gradients_;
  Painter painter_;
  MarchCounts counts_;
};

}  // namespace octaray::sdf
