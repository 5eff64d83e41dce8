#include "geometry/sdf/kernels/tape.h"

#include <algorithm>

#include "geometry/limits.h"

namespace octaray::sdf {
namespace {

/// Combiners never fall when an operand rises.
Interval combined(const auto& combiner, const Interval& a, const Interval& b) {
  return {combiner.combine(a.low, b.low), combiner.combine(a.high, b.high)};
}

Interval modified(const auto& modifier, Interval shape, const Interval& offset) {
  if (modifier.hollow) shape = {max(max(shape.low, -shape.high), 0.0F), max(shape.high, -shape.low)};
  return {shape.low + max(offset.low, -modifier.amplitude),
          shape.high + min(offset.high, modifier.amplitude)};
}

Interval around(Float value, Float margin) { return {value - margin, value + margin}; }

/// An estimate says how much room is empty, but not how much is solid.
Interval estimated(Float value, Float margin, const Node& node) {
  const Float room = select(margin > 0.0F, unlimited, 0.0F);
  return node.gain > 0 ? Interval{value - margin, value + room} : Interval{value - room, value + margin};
}

/// A zoom may see nothing but one speck at the rim of a region, which an estimate could just miss.
float doubted_slope_of_fractal(const Node& node) {
  constexpr float doubt_in_zoom = 2;
  return node.local_slope * (node.doubles ? doubt_in_zoom : 1);
}

/// For an instruction whose value is from doubles, while its range was worked out in floats.
Interval past_rounding(const Interval& range, Float value, Float radius, const Node& node) {
  const Float error = rounding_error * abs(value) + node.error + node.doubles->offset_error;
  return {select(radius > 0.0F, range.low - error, value), select(radius > 0.0F, range.high + error, value)};
}

}  // namespace

void Tape::resize(const Program& program) {
  if (ranges_.size() >= program.code.size()) return;
  ranges_.resize(program.code.size());
  starts_.resize(program.code.size());
}

void Tape::link(Role role, std::size_t position) {
  auto start = static_cast<std::uint32_t>(position);
  if (role == Role::combiner) start = starts_[first_operand(position)];
  if (role == Role::modifier) start = starts_[position - 1];
  if (role == Role::leave) start = starts_[position - 1] - 1;
  starts_[position] = start;
}

template <class K>
Float Tape::primitive_value(const K& kernel, const Node& node, std::size_t position) {
  if (node.doubles) {
    if constexpr (Fractal<K>) notes_.push_back({position, splat(doubles_.least_norm_squared(position))});
    return doubles_.value(position);
  }
  const Float3& center = frames_[frame_].center;
  Float value;
  if constexpr (Fractal<K>) {
    Float nearest = vast;
    run_orbits(kernel, node, &center, &value, 1,
               [&](const Orbit<Float>& orbit) { nearest = min(nearest, orbit.norm_squared); });
    notes_.push_back({position, splat(nearest)});
  } else {
    primitive_distances(kernel, node, &center, &value, 1);
  }
  return value;
}

template <class K>
OCTARAY_INLINE_ALL Interval Tape::range_of(const K& kernel, const Node& node, std::size_t position) {
  link(role_of<K>, position);
  if constexpr (role_of<K> == Role::leave) --frame_;
  const auto& [center, radius] = frames_[frame_];
  Float value;
  if constexpr (role_of<K> == Role::primitive) value = primitive_value(kernel, node, position);
  if constexpr (Fractal<K>) {
    return estimated(value, radius * doubted_slope_of_fractal(node), node);
  } else if constexpr (std::is_same_v<K, GlslField>) {
    const Float3& local = notes_.emplace_back(Note{position, node.to_local.point(center)}).value;
    // Its bound was only sampled, and a region that is wrongly found empty shows far more than a long step. A
    // high one hints at seams, where there is none. Only the distance to its fence is exact.
    const float slope = max(node.local_slope, 1.0F);
    const float doubted_slope = 2 * slope * square(slope);
    const Float over_fence = abs(value - kernel.fence.distance(local) * node.gain);
    return estimated(value, min(radius * doubted_slope, radius + over_fence), node);
  } else if constexpr (role_of<K> == Role::primitive) {
    return around(value, select(radius > 0.0F, radius * node.local_slope + node.error, 0.0F));
  } else if constexpr (role_of<K> == Role::combiner) {
    const Interval& first = ranges_[first_operand(position)];
    const Interval& second = ranges_[position - 1];
    if constexpr (std::is_same_v<K, Join>) {
      if (seam_room_ && node.seam != Seam::none) {
        return around(kernel.combine_seamlessly(first.low, second.low, node.error_at(center),
                                                *seam_room_ * (1 / node.scene_units)),
                      0.0F);
      }
    }
    return combined(kernel, first, second);
  } else if constexpr (std::is_same_v<K, Remeasure>) {
    const auto [least, most] =
        around(kernel.least_distance(node.to_local.point(center)), radius * node.local_slope);
    const auto [low, high] = ranges_[position - 1];
    return {Remeasure::raised(low, select(low > 0.0F, least, most)),
            Remeasure::raised(high, select(high > 0.0F, most, least))};
  } else if constexpr (role_of<K> == Role::modifier) {
    value = kernel.offset(node.to_local.point(center));
    return modified(kernel, ranges_[position - 1], around(value, radius * node.local_slope)).times(node.gain);
  } else {
    const Ball local{node.to_local.point(center), radius * (1 / abs(node.gain))};
    if constexpr (role_of<K> == Role::enter) {
      frames_[++frame_] = {kernel.warp.map(local.center), min(local.radius * node.local_slope, unlimited)};
      Mask several(false);
      if constexpr (std::is_same_v<K, Enter<Lattice>>)
        several = kernel.warp.crosses_seam(local.center, local.radius);
      return around(select(several, 1.0F, 0.0F), 0.0F);
    } else if constexpr (Corrects<decltype(kernel.warp)>) {
      const Interval side = around(kernel.warp.side_distance(local.center), local.radius);
      const Interval& shape = ranges_[position - 1];
      return Interval{kernel.warp.correct(shape.low, side.low), kernel.warp.correct(shape.high, side.high)}
          .times(node.gain);
    } else {
      return ranges_[position - 1].times(node.gain);
    }
  }
}

Interval Tape::record(std::span<const Node> nodes, const Program& program, const Float3& center,
                      Float radius) {
  resize(program);
  notes_.clear();
  frames_[0] = {center, radius};
  if (program.in_doubles) doubles_.record(nodes, program, center, seam_room_.value_or(0.0F));
  for (std::size_t position = 0; position < program.code.size(); ++position) {
    const Node& node = nodes[program.code[position]];
    dispatch(node.kernel, [&](const auto& kernel) { ranges_[position] = range_of(kernel, node, position); });
    if (program.in_doubles && node.role != Role::enter)
      ranges_[position] = past_rounding(ranges_[position], doubles_.value(position), radius, node);
  }
  return ranges_[program.code.size() - 1];
}

void Tape::record_points(std::span<const Node> nodes, const Program& program, const Float3& points,
                         Float seam_room) {
  seam_room_ = seam_room;
  record(nodes, program, points, 0.0F);
  seam_room_.reset();
}

void Tape::record_beyond_core(std::span<const Node> nodes, const Program& program, float margin) {
  resize(program);
  for (std::size_t position = 0; position < program.code.size(); ++position) {
    const Node& node = nodes[program.code[position]];
    link(node.role, position);
    ranges_[position] = std::visit(
        [&]<class K>(const K& kernel) -> Interval {
          if constexpr (role_of<K> == Role::combiner) {
            return combined(kernel, ranges_[first_operand(position)], ranges_[position - 1]);
          } else if constexpr (std::is_same_v<K, Remeasure>) {
            const auto [low, high] = ranges_[position - 1];
            return {select(low > 0.0F, low, -unlimited), select(high < 0.0F, high, unlimited)};
          } else if constexpr (role_of<K> == Role::modifier) {
            return modified(kernel, ranges_[position - 1], around(0.0F, unlimited)).times(node.gain);
          } else if constexpr (role_of<K> == Role::enter) {
            return around(1.0F, 0.0F);
          } else {
            const Interval outside{node.beyond_core < 0 ? -unlimited : node.beyond_core + margin, unlimited};
            return node.gain > 0 ? outside : outside.negated();
          }
        },
        node.kernel);
  }
}

const Float3& Tape::note(std::size_t position) const {
  return std::ranges::lower_bound(notes_, position, {}, &Note::position)->value;
}

}  // namespace octaray::sdf
