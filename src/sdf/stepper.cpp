#include "sdf/stepper.h"

namespace octaray::sdf {
namespace {

/// Rays aim for this share of the tolerance, short of the surface, so that rounding never carries one
/// through.
constexpr float aim_share = 0.3F;

}  // namespace

/// Moves rays on from the field's `value` at `p`, and counts those that are still walking.
///
/// Each step extrapolates the field's slope along the ray (Ban and Valasek, 2023). It is only a guess:
/// unless the new empty ball meets the old one, the ray goes back to the edge of the old. Outside a convex
/// field the line through two values is a lower bound, so there the guess is safe all the way to its root.
[[gnu::always_inline]] inline int Stepper::advance(WalkerPacket& packet, const Float3& p, Float value,
                                                   const Program& traits) {
  const float inverse_slope = traits.inverse_slope;
  counts_.busy_lanes += static_cast<std::uint64_t>(count(packet.walking));
  counts_.issued_lanes += lanes;
  Walkers& w = packet.walkers;
  const Float from_camera = largest(abs(p));
  const Float tolerance = max(limits_.tolerance.at(from_camera), traits.error);
  const Float depth =
      min((1 - aim_share) * tolerance, max(limits_.landing_band.at(from_camera), traits.error));
  const Float band = depth * inverse_slope;
  const Mask is_first = equal(w.side, 0.0F);
  const Float side = select(is_first, times_sign(1.0F, value), w.side);
  const Float gap = (value * side - tolerance + depth) * inverse_slope;

  const Float travelled = w.t - w.last_t;
  const Float gained = w.last_gap - gap;
  Mask sound = packet.walking & ((w.t <= w.safe_t) | (w.t - gap - aim_share * band <= w.safe_t));
  if (traits.has_glsl) {
    // Its bound is only sampled. A ray that finds itself through the surface goes half way back.
    const Mask is_through = packet.walking & (gap < -band) & (travelled > band);
    w.safe_t = select(is_through, min(w.safe_t, w.last_t + 0.5F * travelled), w.safe_t);
    sound = sound & ~is_through;
  }
  // A ray that sets out within the tolerance of a surface does not hit it on the way out.
  const Mask approaching =
      (is_first & (w.t > 0.0F)) |
      (~is_first &
       ((w.last_gap >= band) | (gained > 0.25F * rounding_error * from_camera + 0.125F * traits.error)));
  const Mask arrived = sound & approaching & (gap < band);

  const Mask convex = Mask(traits.convex) & (side > 0.0F);
  const Float stride = max(gap, 0.25F * band);
  const Float stretch = travelled / max(select(convex, gained, (gained + travelled) * (1 / 1.9F)),
                                        max(travelled * select(convex, 1e-3F, 0.16F), tiny));
  const Float guess = w.t + stride * max(stretch, 1.0F);
  w.safe_t = select(sound, select(convex, guess, w.t + stride), w.safe_t);
  w.last_t = select(sound, w.t, w.last_t);
  w.last_gap = select(sound, gap, w.last_gap);
  w.side = side;
  w.steps = select(packet.walking, w.steps + 1.0F, w.steps);

  const Mask goes_on = packet.walking & ~arrived & (w.safe_t < w.end);
  // Steps run out even if each one ends its stretch.
  const Mask spent =
      packet.walking & ~arrived & (w.steps >= limits_.max_steps) & (min(w.safe_t, w.end) < w.far);
  packet.landed = packet.landed | arrived | spent;
  packet.walking = goes_on & ~spent;
  w.t = select(goes_on, select(sound, min(guess, w.end), w.safe_t), w.t);
  counts_.out_of_steps += static_cast<std::uint64_t>(count(spent));
  return count(packet.walking);
}

Stepper::Stepper(const MarchLimits& limits, std::size_t depth)
    : limits_(limits), distances_(depth), gradients_(depth), painter_(depth) {}

int Stepper::step(std::span<const Node> nodes, const Program& program, std::span<WalkerPacket> packets) {
  std::array<WalkerPacket*, batch_packets> live;
  Float3* const points = distances_.points();
  int issued = 0;
  for (WalkerPacket& packet : packets) {
    live[issued] = &packet;
    points[issued] = packet.walkers.position();
    issued += any(packet.walking) ? 1 : 0;
  }
  const Float* values = distances_.run(nodes, program, issued);
  int walking = 0;
  for (int i = 0; i < issued; ++i) walking += advance(*live[i], points[i], values[i], program);
  return walking;
}

int Stepper::step(std::span<const ChainPacket> chains, std::span<WalkerPacket> packets) {
  const Program any_chain{.convex = false};
  int walking = 0;
  for (std::size_t i = 0; i < packets.size(); ++i) {
    const Walkers& walkers = packets[i].walkers;
    walking += advance(packets[i], walkers.position(), chains[i].distance(walkers.t), any_chain);
  }
  return walking;
}

void Stepper::describe(std::span<const Node> nodes, const Program& program, const Travellers& rays,
                       HitPacket& hit) {
  const Float3 p = rays.position();
  gradients_.points()[0] = as_variable(p);
  const auto [value, gradient] = gradients_.run(nodes, program, 1)[0];
  const Float steepness = length(gradient);
  const Mask has_normal = (steepness > 1e-12F) & is_finite(steepness);
  hit.normal = select(has_normal, gradient / steepness, -rays.direction);

  // The field shows how far it is safe to lift a new ray, even where another surface is close by.
  const Float tolerance = max(limits_.tolerance.at(largest(abs(p))), program.error);
  const Float room = clamp(times_sign(value, -dot(hit.normal, rays.direction)), -tolerance, tolerance);
  hit.height = max(room, 0.0F) * select(has_normal, 1.0F / max(steepness, 0.01F), 1.0F);
  // A ray that has ended on or beyond the surface has no such room, and is lifted back out.
  hit.clearance = max(0.9F * room * program.inverse_slope, 0.5F * tolerance - 2.0F * room);

  hit.particle = 0U;
  if (program.needs_paint) {
    painter_.paint(nodes, program, p, hit);
  } else {
    hit.surface = program.surface;
    hit.paint = {};
  }
}

}  // namespace octaray::sdf
