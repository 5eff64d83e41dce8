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
  Extent both{a.bounds, max(a.slack, b.slack), max(a.lipschitz, b.lipschitz), a.volume + b.volume};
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
  result.volume = min(a.volume, b.volume);
  return result;
}

Warped<Mirror> mirrored(const Extent& shape, std::string_view axes) {
  Extent extent = shape;
  Vector is_mirrored{};
  for (const char letter : axes) {
    const int axis = letter - 'x';
    const double reach = max(component(shape.bounds.high, axis), 0.0);
    component(is_mirrored, axis) = 1;
    component(extent.bounds.low, axis) = -reach;
    component(extent.bounds.high, axis) = reach;
  }
  const auto about = [is_mirrored](const Vector& anchor) {
    const Vector side = is_mirrored * each(anchor, [](double x) { return std::copysign(1.0, x); });
    const Vector image = mix(anchor, abs(anchor), is_mirrored);
    return Recentered<Mirror>{{cast<float>(side), cast<float>(-image)}, anchor, image};
  };
  return {about, extent};
}

Warped<Elongate> elongated(const Extent& shape, const Vector& by) {
  const Vector half = by * 0.5;
  const auto about = [half](const Vector& anchor) {
    const Vector within = clamp(anchor, -half, half);
    const Elongate warp{cast<float>(anchor - within), cast<float>(Bounds<double>::around(-within, half))};
    return Recentered<Elongate>{warp, anchor, anchor - within};
  };
  Extent extent = shape;
  extent.bounds = {shape.bounds.low - half, shape.bounds.high + half};
  const Vector growth = splat(1.0) + by / max(shape.bounds.size(), splat<double>(tiny));
  extent.volume *= growth.x * growth.y * growth.z;
  return {about, extent};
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
  Extent extent{shape.bounds, shape.slack, max(shape.lipschitz * stretch, 1.0), shape.volume};
  for (const int axis : {0, across}) {
    component(extent.bounds.low, axis) = -radius;
    component(extent.bounds.high, axis) = radius;
  }
  const auto about = [bends, radius, rate = degrees_per_length / 360](const Vector& anchor) {
    const Vector on_axis = bends ? Vector{0, 0, anchor.z} : Vector{0, anchor.y, 0};
    const Swirl warp{bends, static_cast<float>(rate), static_cast<float>(radius),
                     static_cast<float>(std::remainder(on_axis.y * rate, 1.0))};
    return Recentered<Swirl>{warp, on_axis, on_axis, length(anchor - on_axis)};
  };
  return {{about, extent, stretch}};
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
        component(count, axis) == 0 ? wanted : min(wanted, static_cast<double>(component(count, axis)));
  }
  return needed;
}

Warped<Lattice> repeated(const Extent& shape, const Vector& spacing, const Vec3<int>& count,
                         const Vec3<int>& stride, const Vec3<int>& phase) {
  Warped<Lattice> result{{}, shape};
  Vector period{};
  Vector middle{};  // Of the shape.
  Vector first{};   // The middle of copy 0.
  Vector next_copy = splat<double>(vast);
  Bounds<double> indices;
  for (int axis = 0; axis < 3; ++axis) {
    const auto on = [axis](auto& v) -> auto& { return component(v, axis); };
    const bool endless = on(count) == 0 && on(spacing) > 0;
    const double shift = on(spacing) * (on(phase) - (endless ? 0 : (on(count) - 1) / 2.0));
    const int further_copies = on(spacing) > 0 ? (on(count) - 1 - on(phase)) / on(stride) : 0;
    const double size = on(shape.bounds.high) - on(shape.bounds.low);
    on(middle) = std::isfinite(size) ? on(shape.bounds.low) + size / 2 : 0;
    on(first) = shift + on(middle);
    on(indices.low) = endless ? -vast : 0;
    on(indices.high) = endless ? vast : static_cast<double>(further_copies);
    if (endless || further_copies > 0) {
      on(period) = on(spacing) * on(stride);
      on(next_copy) = on(period) - size / 2;
      result.least_room = min(result.least_room, (on(period) - size) / 2 / shape.slack);
    }
    on(result.extent.bounds.low) += endless ? -infinity : shift;
    on(result.extent.bounds.high) += endless ? infinity : shift + on(period) * further_copies;
  }
  const Vector inverse_period = each(period, [](double x) { return x > 0 ? 1 / x : 0; });
  const Vector is_repeated = each(spacing, [](double x) { return x > 0 ? 1.0 : 0.0; });
  result.about = [=, hull = result.extent.bounds, slack = shape.slack](const Vector& anchor) {
    // The copies are numbered from the one nearest the anchor.
    const Vector nearest =
        clamp(each((anchor - first) * inverse_period, [](double x) { return std::round(x); }), indices.low,
              indices.high);
    const Vector to_nearest = (first + nearest * period - anchor) * is_repeated;
    const Lattice warp{cast<float>(period),
                       cast<float>(inverse_period),
                       cast<float>(to_nearest),
                       cast<float>(indices.low - nearest),
                       cast<float>(indices.high - nearest),
                       cast<float>(next_copy),
                       cast<float>(Bounds<double>{hull.low - anchor, hull.high - anchor}),
                       static_cast<float>(1 / slack)};
    // What rounding has moved the nearest copy by is made up for in its own space, for a zoom to find.
    const Vector rounding = cast<double>(warp.first) - to_nearest;
    return Recentered<Lattice>{warp, anchor,
                               anchor * (splat(1.0) - is_repeated) + middle * is_repeated + rounding,
                               length(to_nearest)};
  };
  return result;
}

}  // namespace octaray::sdf
