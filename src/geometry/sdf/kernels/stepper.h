#pragma once

#include <cstdint>
#include <span>
#include <utility>

#include "geometry/kernels/geometry_tracer.h"
#include "geometry/sdf/kernels/chain_packet.h"
#include "geometry/sdf/kernels/evaluator.h"
#include "geometry/sdf/kernels/field_view.h"

namespace octaray::sdf {

/// Rays on their way through a field.
struct MarchedRays {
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

/// Those within one stretch, with what the last step has shown.
struct SteppedRays : MarchedRays {
  Float safe_t;  ///< There is no surface up to here.
  Float last_t;
  Float last_gap;
  Float side;  ///< The sign of the field along the ray, or 0 before the first step.
};

struct SteppedPacket {
  SteppedRays stepped;
  Mask stepping;
  Mask landed;
  Mask started;

  void start(Mask active) {
    stepped.safe_t = stepped.last_t = stepped.t;
    stepped.last_gap = stepped.side = 0.0F;
    stepping = started = active;
    landed = Mask(false);
  }

  void resume(const SteppedRays& under_way, Mask active) { *this = {under_way, active, Mask(false), active}; }
};

/// From this cost on, idle lanes waste more than packing rays together does.
inline constexpr int costly_program = 10;

/// Sphere tracing, a step at a time.
class Stepper {
 public:
  Stepper(const FieldView& view, std::size_t depth) : view_(view), distances_(depth, /*is_for_steps=*/true) {}

  /// Takes one step with every ray that is stepping, in at most `batch_packets`, and counts those that still
  /// are.
  int step(std::span<const Node> nodes, const Program& program, std::span<SteppedPacket> packets);
  /// The same, with a chain for each packet.
  int step(std::span<const ChainPacket> chains, std::span<SteppedPacket> packets);

  [[nodiscard]] const FieldView& view() const { return view_; }
  /// Adds what it has counted since the last call.
  void report(MarchCounts& total);

  /// Whether a ray that finds itself inside has landed. One from a patch may come in just under the surface.
  bool keeps_outside = false;

 private:
  int advance(SteppedPacket& packet, const Float3& p, Float value, const Program& traits);

  FieldView view_;
  Evaluator<Float> distances_;
  MarchCounts counts_;
};

}  // namespace octaray::sdf
