#include "geometry/sdf/kernels/stepper.h"

namespace octaray::sdf {
namespace {

/// Rays aim for this share of the tolerance, short of the surface, so that rounding never carries one
/// through.
constexpr float aim_share = 0.3F;
/// A fall in the field by less than this share of its error bound may be only rounding.
constexpr float noise_share = 0.125F;
/// In landing bands. A ray that sets out inside the band must still get on.
constexpr float least_stride = 0.25F;
/// Any less would leave a float as it is.
constexpr float least_advance = 0x1p-23F;
/// With 2, the next empty ball would just touch this one if the surface were flat. A little less rarely
/// fails.
constexpr float boldness = 1.9F;
/// In strides. A guess that fails wastes a step, and one beyond this mostly does.
constexpr float longest_guess = 6.25F;
/// The same where no guess can fail. It only keeps a ray that runs parallel to a surface at a finite
/// distance.
constexpr float longest_safe_stretch = 1000;
/// Of its steps, a ray takes this share with care, and keeps the last so many for closing in on a surface.
constexpr float careful_share = 0.5F;
constexpr float reserved_share = 0.125F;

}  // namespace

/// Moves rays on from the field's `value` at `p`, and counts those that are still stepping.
///
/// Each step extrapolates the field's slope along the ray (Ban and Valasek, 2023). It is only a guess:
/// unless the new empty ball meets the old one, the ray goes back to the edge of the old. Outside a convex
/// field the line through two values is a lower bound, so there the guess is safe all the way to its root.
[[gnu::always_inline]] inline int Stepper::advance(SteppedPacket& packet, const Float3& p, Float value,
                                                   const Program& traits) {
  const float inverse_slope = traits.inverse_slope;
  counts_.busy_lanes += static_cast<std::uint64_t>(count(packet.stepping));
  counts_.issued_lanes += lanes;
  SteppedRays& w = packet.stepped;
  const Float from_eye = view_.from_eye(p);
  const float error = view_.error(traits);
  const Float tolerance = view_.tolerance(from_eye, traits);
  const Float depth = min((1 - aim_share) * tolerance, max(view_.limits.landing_band.at(from_eye), error));
  const Float band = depth * inverse_slope;
  const Mask is_first = equal(w.side, 0.0F);
  const Float side = keeps_outside ? 1.0F : select(is_first, times_sign(1.0F, value), w.side);
  const Float gap = (value * side - tolerance + depth) * inverse_slope;

  const Float travelled = w.t - w.last_t;
  const Float gained = w.last_gap - gap;
  Mask sound = packet.stepping & ((w.t <= w.safe_t) | (w.t - gap - aim_share * band <= w.safe_t));
  const float patience = careful_share * view_.limits.max_steps;
  const Mask hurries = packet.stepping & (w.steps >= patience);
  const bool any_hurries = any(hurries);
  if (traits.may_be_steeper || any_hurries) {
    // Some bounds are only likely, and a ray in a hurry heeds none. Either believes what it sees: if it
    // finds itself through the surface, it goes half way back.
    const Mask is_through =
        packet.stepping & (Mask(traits.may_be_steeper) | hurries) & (gap < -band) & (travelled > band);
    const Float half_way = w.last_t + 0.5F * travelled;
    w.safe_t = select(is_through, select(hurries, half_way, min(w.safe_t, half_way)), w.safe_t);
    w.end = select(is_through & hurries, w.t, w.end);
    sound = (sound | hurries) & ~is_through;
  }
  // A ray that sets out within the tolerance of a surface does not hit it on the way out.
  const Float noise = noise_share * (2 * rounding_error * from_eye + error);
  const Mask approaching = (is_first & (w.t > 0.0F) & (Mask(!keeps_outside) | (value < 0.0F))) |
                           (~is_first & ((w.last_gap >= band) | (gained > noise) | (value * side < 0.0F)));
  const Mask arrived = sound & approaching & (gap < band);

  const Mask convex = Mask(traits.convex) & (side > 0.0F);
  const Float stride = max(gap, max(least_stride * band, least_advance * w.t));
  const Float stretch =
      travelled / max(select(convex, gained + noise, (gained + travelled) * (1 / boldness)),
                      max(travelled * select(convex, 1 / longest_safe_stretch, 1 / longest_guess), tiny));
  Float guess = w.t + stride * max(stretch, 1.0F);
  w.safe_t = select(sound, select(convex, guess, w.t + stride), w.safe_t);
  if (any_hurries) [[unlikely]] {
    // Each stride is the same share of the way so far, such that the last ends the ray.
    const Float strides = max((1 - reserved_share) * view_.limits.max_steps - w.steps, 1.0F);
    const Float growth = pow(min(w.far, view_.longest_ray) / max(w.t, band), 1.0F / strides);
    guess = select(hurries, max(guess, w.t * growth), guess);
  }
  w.last_t = select(sound, w.t, w.last_t);
  w.last_gap = select(sound, gap, w.last_gap);
  w.side = side;
  w.steps = select(packet.stepping, w.steps + 1.0F, w.steps);

  const Mask goes_on = packet.stepping & ~arrived & (w.safe_t < w.end);
  // Steps run out even if each one ends its stretch.
  const Mask spent =
      packet.stepping & ~arrived & (w.steps >= view_.limits.max_steps) & (min(w.safe_t, w.end) < w.far);
  w.far = select(spent, 0.0F, w.far);
  packet.landed = packet.landed | arrived;
  packet.stepping = goes_on & ~spent;
  w.t = select(goes_on, select(sound, min(guess, w.end), w.safe_t), w.t);
  counts_.out_of_steps += static_cast<std::uint64_t>(count(spent));
  return count(packet.stepping);
}

int Stepper::step(std::span<const Node> nodes, const Program& program, std::span<SteppedPacket> packets) {
  std::array<SteppedPacket*, batch_packets> live;
  Float3* const points = distances_.points();
  int issued = 0;
  for (SteppedPacket& packet : packets) {
    live[issued] = &packet;
    points[issued] = packet.stepped.position();
    issued += any(packet.stepping) ? 1 : 0;
  }
  for (int i = 0; i < issued && (program.has_seams || program.has_glsl); ++i)
    distances_.seam_rooms()[i] =
        select(live[i]->stepping, view_.seam_room(points[i]), -view_.limits.scene_scale);
  const Float* values = distances_.run(nodes, program, issued);
  int stepping = 0;
  for (int i = 0; i < issued; ++i) stepping += advance(*live[i], points[i], values[i], program);
  return stepping;
}

int Stepper::step(std::span<const ChainPacket> chains, std::span<SteppedPacket> packets) {
  const Program any_chain{.convex = false};
  int stepping = 0;
  for (std::size_t i = 0; i < packets.size(); ++i) {
    const SteppedRays& stepped = packets[i].stepped;
    const Float3 p = stepped.position();
    stepping += advance(packets[i], p, chains[i].distance(stepped.t, p, view_), any_chain);
  }
  return stepping;
}

void Stepper::report(MarchCounts& total) {
  total.busy_lanes += counts_.busy_lanes;
  total.issued_lanes += counts_.issued_lanes;
  total.out_of_steps += counts_.out_of_steps;
  counts_ = {};
}

}  // namespace octaray::sdf
