#include "geometry/sdf/extent.h"

#include <cmath>
#include <numbers>

namespace octaray::sdf {
namespace {

/// Orders boxes by size, with an endless side above any other.
double bulk(const Bounds<double>& bounds) {
  constexpr double longest_side = 1e30;  // Its cube is still finite.
  const Vector size = clamp(bounds.size(), splat(1 / longest_side), splat(longest_side));
  return size.x * size.y * size.z;
}

}  // namespace

Extent united(const Extent& a, const Extent& b) {
  Extent both{a.bounds, max(a.slack, b.slack), max(a.lipschitz, b.lipschitz)};
  both.bounds.include(b.bounds);
  return both;
}

Extent intersected(const Extent& a, const Extent& b) {
  Extent result = bulk(a.bounds) <= bulk(b.bounds) ? a : b;
  const Bounds<double> overlap = a.bounds.overlap(b.bounds);
  // The overlap is farther from a point than either box is, which costs slack: take it only if it pays.
  if (!overlap.empty() && bulk(overlap) < 0.5 * bulk(result.bounds))
    result = {overlap, length(a.slack, b.slack)};
  result.lipschitz = max(a.lipschitz, b.lipschitz);
  return result;
}

Warped<Mirror> mirrored(const Extent& shape, std::string_view axes) {
  Warped<Mirror> result{{}, shape};
  for (const char letter : axes) {
    const int axis = letter - 'x';
    const double reach = max(component(shape.bounds.high, axis), 0.0);
    component(result.warp.axes, axis) = true;
    component(result.extent.bounds.low, axis) = -reach;
    component(result.extent.bounds.high, axis) = reach;
  }
  return result;
}

Warped<Elongate> elongated(const Extent& shape, const Vector& by) {
  const Vector half = by * 0.5;
  return {{cast<float>(half)},
          {{shape.bounds.low - half, shape.bounds.high + half}, shape.slack, shape.lipschitz}};
}

std::optional<Warped<Swirl>> swirled(const Extent& shape, bool bends, double degrees_per_length,
                                     double reach) {
  const int across = bends ? 1 : 2;
  const Vector corner = shape.bounds.reach();
  const double radius = length(corner.x, component(corner, across)) + reach * shape.slack;
  if (!std::isfinite(radius)) return std::nullopt;
  const double shear = abs(radians(degrees_per_length)) * radius;
  // The largest singular value of a shear. A bend's runs along itself in places, and adds outright.
  const double stretch = bends ? 1 + shear : shear / 2 + length(1.0, shear / 2);
  Extent extent{shape.bounds, shape.slack, max(shape.lipschitz * stretch, 1.0)};
  for (const int axis : {0, across}) {
    component(extent.bounds.low, axis) = -radius;
    component(extent.bounds.high, axis) = radius;
  }
  return {
      {{bends, static_cast<float>(degrees_per_length / 360), static_cast<float>(radius)}, extent, stretch}};
}

Vector lattices_needed(const Extent& shape, const Vector& spacing, const Vec3<int>& count, double reach) {
  // Rays slow down in the gap between copies, so it is never a sliver.
  constexpr double least_gap = 0.05;
  Vector needed = splat(1.0);
  for (int axis = 0; axis < 3; ++axis) {
    if (component(spacing, axis) == 0) continue;
    const double wanted =
        std::ceil(component(shape.below(reach).size(), axis) / component(spacing, axis) + least_gap);
    component(needed, axis) =
        component(count, axis) == 0 ? wanted : min(wanted, double(component(count, axis)));
  }
  return needed;
}

Warped<Lattice> repeated(const Extent& shape, const Vector& spacing, const Vec3<int>& count,
                         const Vec3<int>& stride, const Vec3<int>& phase) {
  Warped<Lattice> result{{}, shape};
  Lattice& lattice = result.warp;
  for (int axis = 0; axis < 3; ++axis) {
    const auto on = [axis](auto& v) -> auto& { return component(v, axis); };
    const auto set = [&](Vec3<float>& v, double value) { on(v) = static_cast<float>(value); };
    const bool endless = on(count) == 0 && on(spacing) > 0;
    const double first = on(spacing) * (on(phase) - (endless ? 0 : (on(count) - 1) / 2.0));
    const int further_copies = on(spacing) > 0 ? (on(count) - 1 - on(phase)) / on(stride) : 0;
    const bool alone = !endless && further_copies == 0;
    const double period = alone ? 0 : on(spacing) * on(stride);
    const double middle = alone ? 0 : (on(shape.bounds.low) + on(shape.bounds.high)) / 2;
    set(lattice.period, period);
    set(lattice.inverse_period, alone ? 0 : 1 / period);
    set(lattice.first, first + middle);
    set(lattice.shape_middle, middle);
    set(lattice.lowest_index, endless ? -vast : 0);
    set(lattice.highest_index, endless ? vast : double(further_copies));
    set(lattice.next_copy, alone ? vast : period - (on(shape.bounds.high) - middle));
    if (!alone)
      result.least_room =
          min(result.least_room, (period - component(shape.bounds.size(), axis)) / 2 / shape.slack);
    on(result.extent.bounds.low) += endless ? -infinity : first;
    on(result.extent.bounds.high) += endless ? infinity : first + period * further_copies;
  }
  lattice.hull = cast<float>(result.extent.bounds);
  lattice.inverse_slack = static_cast<float>(1 / shape.slack);
  return result;
}

}  // namespace octaray::sdf
