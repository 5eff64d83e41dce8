#include "geometry/sdf/kernels/carving.h"

#include <algorithm>

namespace octaray::sdf {

std::optional<Carving::Convex> Carving::Convex::of(const Node& node, std::uint32_t number) {
  Convex convex{
      node.to_local, Bounds<float>::centered(splat(unlimited)), 0, 0, std::copysign(1.0F, node.gain), number};
  if (std::holds_alternative<HalfSpace>(node.kernel)) {
    convex.box.high.y = 0;
    return convex;
  }
  const auto* slab = std::get_if<Slab<float>>(&node.kernel);
  if (slab == nullptr || slab->inside_sign < 0) return std::nullopt;
  const auto& [half, corner_radius, inside_sign, rounding] = *slab;
  convex.radius = corner_radius + rounding;
  if (convex.radius == 0) {
    convex.box = Bounds<float>::centered(half);
  } else if (slab->is_ball()) {
    convex.y_weight = 1;
  } else if (half.x + half.z + rounding == 0) {
    convex.box = Bounds<float>::centered({unlimited, half.y, unlimited});
  } else {
    return std::nullopt;
  }
  return convex;
}

Span<Float> Carving::Convex::cross(const RayPacket& rays) const {
  const Float3 origin = to_local.point(rays.origin);
  const Float3 direction = to_local.vector(rays.direction);
  const Span<Float> in_box = cross_box(origin, direction, box);
  if (radius == 0) return in_box;
  const Vec3<float> round_axes{1, y_weight, 1};
  const Float inverse = 1.0F / (length_squared(direction * round_axes) + tiny);
  const Float nearest = -dot(origin * round_axes, direction) * inverse;
  const Float room = square(radius) - length_squared((origin + direction * nearest) * round_axes);
  const Float half_chord = select(room > 0.0F, sqrt(abs(room) * inverse), -unlimited);
  return {max(in_box.enter, nearest - half_chord), min(in_box.leave, nearest + half_chord)};
}

bool Carving::add(std::span<const Node> nodes, std::span<const std::uint32_t> code) {
  if (primitives_.size() + code.size() / 2 >= most_primitives) return false;
  Carving grown = *this;
  for (const std::uint32_t number : code) {
    const auto* join = std::get_if<Join>(&nodes[number].kernel);
    if (join != nullptr && join->width == 0) {
      grown.steps_.push_back(join->intersects ? Step::intersect : Step::unite);
      continue;
    }
    const std::optional<Convex> convex = Convex::of(nodes[number], number);
    if (!convex) return false;
    grown.primitives_.push_back(*convex);
    grown.steps_.push_back(Step::primitive);
  }
  if (!empty()) grown.steps_.push_back(Step::unite);
  *this = std::move(grown);
  return true;
}

bool Carving::has(std::uint32_t node) const {
  return std::ranges::count(primitives_, node, &Convex::node) > 0;
}

/// Each value says up to where the ray surely stays outside or, if negative, inside. Those join as distances
/// do.
OCTARAY_INLINE_ALL Crossing Carving::cross(const RayPacket& rays) const {
  std::array<Span<Float>, most_primitives> spans;
  for (std::size_t i = 0; const Convex& convex : primitives_) spans[i++] = convex.cross(rays);
  const Float scale = largest(abs(rays.origin));
  std::array<Float, most_primitives> stack;
  Crossing crossing{Mask(false), 0.0F};
  for (Mask goes_on = rays.far > 0.0F; any(goes_on);) {
    // Faces that coincide are passed together.
    const Float past = crossing.t + select(crossing.t > 0.0F, tie_share * (crossing.t + scale), 0.0F);
    Float* top = stack.data();
    for (std::size_t i = 0; const Step step : steps_) {
      if (step == Step::primitive) {
        const auto [enter, leave] = spans[i];
        *top++ = select(leave > max(enter, past), select(enter > past, enter, -leave), unlimited) *
                 primitives_[i++].sign;
      } else {
        --top;
        top[-1] = step == Step::unite ? min(top[-1], *top) : max(top[-1], *top);
      }
    }
    crossing.found = crossing.found | (goes_on & (stack[0] < 0.0F));
    goes_on = goes_on & (stack[0] > 0.0F) & (stack[0] < rays.far);
    crossing.t = select(goes_on, stack[0], crossing.t);
  }
  return crossing;
}

}  // namespace octaray::sdf
