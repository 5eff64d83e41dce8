#include "geometry/sdf/kernels/scouts.h"

namespace octaray::sdf {
namespace {

constexpr std::size_t longest_scouted_program = 16;
/// A cone counts as this many times as wide, since the slope of a fractal or of GLSL is only likely.
constexpr float scout_caution = 1.5F;
/// In radii. Shorter steps gain less than they cost.
constexpr float least_scout_step = 0.25F;
constexpr int most_scout_steps = 256;

}  // namespace

bool Scouts::are_useful(const UnitedField& field) {
  return field.whole.has_estimates && field.whole.code.size() <= longest_scouted_program;
}

Scouts::Scouts(const UnitedField& field, const FieldView& view)
    : field_(field), view_(view), distances_(field.depth, /*is_for_steps=*/true) {}

void Scouts::add(std::span<MarchedRays> samples) {
  groups_.push_back(samples);
  for (std::size_t packet = 0; packet < block_packets; ++packet) {
    const Word numbers = lane_numbers() + static_cast<std::uint32_t>(stops_.size() * lanes);
    stops_.emplace_back(0.0F);
    Scout scout{splat<Float>(0.0F), splat<Float>(0.0F), 0.0F, 0.0F, unlimited, 0.0F, 0.0F, numbers};
    const auto for_each_sample = [&](auto visit) {
      for (std::size_t i = packet; i < samples.size(); i += block_packets)
        visit(samples[i], samples[i].t < samples[i].far);
    };
    Float count = 0.0F;
    for_each_sample([&](const MarchedRays& rays, Mask is_busy) {
      scout.origin = select(is_busy, scout.origin + rays.origin, scout.origin);
      scout.direction = select(is_busy, scout.direction + rays.direction, scout.direction);
      scout.t = select(is_busy, min(scout.t, rays.t), scout.t);
      scout.far = select(is_busy, max(scout.far, rays.far), scout.far);
      count = select(is_busy, count + 1.0F, count);
    });
    if (none(count > 0.0F)) continue;
    scout.origin = scout.origin / count;
    scout.direction = scout.direction / count;
    for_each_sample([&](const MarchedRays& rays, Mask is_busy) {
      scout.radius =
          select(is_busy, max(scout.radius, length_squared(rays.origin - scout.origin)), scout.radius);
      scout.growth =
          select(is_busy, max(scout.growth, length_squared(rays.direction - scout.direction)), scout.growth);
    });
    scout.radius = scout_caution * sqrt(scout.radius);
    scout.growth = scout_caution * sqrt(scout.growth) + rounding_error;
    walking_.append(scout, count > 0.0F);
  }
}

void Scouts::step(std::size_t first, std::size_t packets, bool is_last) {
  const std::span<Scout> scouts = walking_.packets().subspan(first, packets);
  const Program& program = field_.whole;
  Float3* const points = distances_.points();
  for (std::size_t i = 0; i < packets; ++i) {
    // An idle lane holds anything, and a fractal may take long over that.
    const Float3 p = scouts[i].origin + scouts[i].direction * scouts[i].t;
    points[i] = select(walking_.filled(first + i), p, cast<Float>(lane(p, 0)));
    distances_.seam_rooms()[i] = view_.seam_room(points[i]);
  }
  const Float* const values = distances_.run(field_.nodes, program, static_cast<int>(packets));
  for (std::size_t i = 0; Scout& scout : scouts) {
    const Float radius = scout.radius + scout.growth * scout.t;
    const Float tolerance = view_.tolerance(view_.from_eye(points[i]), program) + view_.error(program);
    const Float gap = (values[i] - tolerance) * program.inverse_slope - radius;
    const Mask is_busy = walking_.filled(first + i++);
    scout.clear_t = select(gap > 0.0F, scout.t, scout.clear_t);
    scout.t = scout.t + gap / (1.0F + scout.growth);
    const Mask has_left = scout.t >= scout.far;
    const Mask goes_on = is_busy & (gap > least_scout_step * radius) & ~has_left & Mask(!is_last);
    const Float stop = select(has_left, unlimited, scout.clear_t);
    for_each_lane(is_busy & ~goes_on, [&](int at) {
      const std::uint32_t number = lane(scout.number, at);
      set_lane(stops_[number / lanes], static_cast<int>(number % lanes), lane(stop, at));
    });
    next_.append(scout, goes_on);
  }
}

void Scouts::finish() {
  for (int steps = 1; !walking_.empty(); ++steps) {
    const std::size_t packets = walking_.packets().size();
    for (std::size_t first = 0; first < packets; first += batch_packets)
      step(first, std::min<std::size_t>(batch_packets, packets - first), steps == most_scout_steps);
    std::swap(walking_, next_);
    next_.clear();
  }
  for (std::size_t group = 0; group < groups_.size(); ++group) {
    for (std::size_t i = 0; MarchedRays& rays : groups_[group])
      rays.t = max(rays.t, stops_[group * block_packets + i++ % block_packets]);
  }
  groups_.clear();
  stops_.clear();
}

}  // namespace octaray::sdf
