// Shapes that change another's distances, or the space that it is in.

#include <fmt/format.h>
#include <utility>

#include "geometry/limits.h"
#include "geometry/sdf/compiler.h"

namespace octaray::sdf {
namespace {

/// A tolerance may take this much of the room between the copies of a repeat.
constexpr double share_of_gap = 0.8;
/// Rays step as if noise were at most this many times as steep as usual. Its true bound is up to 15 times
/// that, and they could only miss a tip that was steeper on both sides.
constexpr double steepest_likely_noise = 3;

}  // namespace

template <class K>
std::uint32_t Compiler::define(const Recenter<K>& about, auto as_kernel, const Context& context,
                               double lipschitz) {
  const std::uint32_t number = define(as_kernel(about({}).kernel), context, lipschitz);
  field_.recenters[number] = [about, as_kernel](const Vector& anchor) {
    const auto [kernel, origin, inner_origin, inner_reach] = about(anchor);
    return Recentered<Kernel>{as_kernel(kernel), origin, inner_origin, inner_reach};
  };
  return number;
}

template <class Modifier>
Extent Compiler::modify(const shape::Operator& parent, const Recenter<Modifier>& about, double offset_slope,
                        const Context& context) {
  const Modifier modifier = about({}).kernel;
  Context inner = context.unsigned_operands();
  inner.reach += modifier.amplitude;
  inner.is_hollowed = inner.is_hollowed || modifier.hollow;
  inner.measure.add(modifier.amplitude, /*is_offset=*/true);
  const std::size_t first_box = boxes_.size();
  Extent extent = lowered(add_operands(parent, inner), modifier.amplitude, first_box);
  extent.lipschitz += offset_slope;
  Node& node = emit(define(about, std::identity(), context, extent.lipschitz), context);
  node.gain = std::copysign(1.0F, node.gain);
  node.local_slope = static_cast<float>(offset_slope);
  node.convex = !modifier.hollow && offset_slope == 0 && context.gain > 0;
  return extent;
}

Extent Compiler::inflate(const shape::Operator& parent, double by, bool hollow, const Context& context) {
  const Inflate kernel{static_cast<float>(by * context.scale()), hollow, by * context.scale()};
  return modify<Inflate>(
      parent, [kernel](const Vector& anchor) { return Recentered<Inflate>{kernel, anchor}; }, 0, context);
}

Extent Compiler::add_form(const shape::Round& round, const Context& context) {
  return inflate(round, round.radius, false, context);
}

Extent Compiler::add_form(const shape::Shell& shell, const Context& context) {
  return inflate(shell, shell.thickness / 2, true, context);
}

Extent Compiler::add_form(const shape::Displace& displace, const Context& context) {
  const auto about =
      [amplitude = static_cast<float>(displace.amplitude * context.scale()), frequency = displace.frequency,
       octaves = displace.octaves, seed = displace.seed,
       reach = context.needs_all_values ? vast : static_cast<float>(context.reach)](const Vector& anchor) {
        return Recentered<Displace>{
            {amplitude, std::make_shared<Noise>(frequency, octaves, seed, anchor), reach}, anchor};
      };
  const std::shared_ptr<const Noise> noise = about({}).kernel.noise;
  const double slope =
      context.is_hollowed ? noise->lipschitz() : steepest_likely_noise * noise->usual_slope();
  const Extent extent = modify<Displace>(displace, about, displace.amplitude * slope, context);
  field_.nodes.back().cost = static_cast<std::uint16_t>(Displace::cost * displace.octaves);
  field_.nodes.back().local_slope = static_cast<float>(displace.amplitude * noise->lipschitz());
  field_.nodes.back().finest_detail = static_cast<float>(
      min(std::ldexp(context.scale() / displace.frequency, -displace.octaves), double{unlimited}));
  return extent;
}

Compiler::Inside Compiler::compile_inside(const shape::Operator& parent, const Context& context,
                                          const Vec3<bool>& mirrors) {
  Context inner = context.unsigned_operands();
  inner.to_frame = {};
  inner.gain = inner.anisotropy = inner.copies = 1;
  inner.reach = context.reach / context.scale();
  inner.measure = context.measure.over(context.scale());
  inner.wears_material = false;
  inner.frame = field_.surfaces.add_space({context.frame, context.to_frame, mirrors});
  const std::size_t first_box = boxes_.size();
  std::vector<std::uint32_t> outside = std::exchange(field_.whole.code, {});
  const std::size_t first_node = field_.nodes.size();
  const Extent extent = add_operands(parent, inner);
  for (Node& node : std::span(field_.nodes).subspan(first_node)) {
    if (node.coarsest_tolerance < vast) node.coarsest_tolerance *= static_cast<float>(context.scale());
  }
  if (!context.is_warped()) pieces_.push_back(context.lift(extent).bounds);
  boxes_.resize(first_box);
  instructions_ -= field_.whole.code.size();
  return {std::exchange(field_.whole.code, std::move(outside)), extent, inner.reach};
}

template <class Warp>
Extent Compiler::warp(const Inside& inside, const Warped<Warp>& warped, const Context& context) {
  const Extent extent = context.lift(warped.extent);
  boxes_.push_back({context.to_frame, warped.extent.bounds});
  Node& enter =
      emit(define(warped.about, [](const Warp& own) { return Enter<Warp>{own}; }, context, 0), context);
  enter.local_slope = static_cast<float>(warped.stretch);
  if (std::is_same_v<Warp, Mirror>) enter.seam = context.is_subtracted() ? Seam::outside : Seam::inside;
  for (const std::uint32_t number : inside.code) {
    const Node& node = emit(number, context);
    if (!context.is_warped() && node.role == Role::primitive)
      field_.surfaces[node.surface].bounds.include(extent.below(context.measure.farthest));
  }
  Node& leave =
      emit(define(
               warped.about, [](const Warp& own) { return Leave<Warp>{own}; }, context, extent.lipschitz),
           context);
  if (warped.least_room < vast)
    leave.coarsest_tolerance =
        static_cast<float>(share_of_gap * (warped.least_room - inside.reach) * context.scale());
  note_in_core(leave, extent, context);
  return extent;
}

Extent Compiler::add_form(const shape::Mirror& mirror, const Context& context) {
  const Inside inside = compile_inside(
      mirror, context, each(Vec3{'x', 'y', 'z'}, [&](char axis) { return mirror.axes.contains(axis); }));
  return warp(inside, mirrored(inside.extent, mirror.axes), context);
}

Extent Compiler::add_form(const shape::Elongate& elongate, const Context& context) {
  const Inside inside = compile_inside(elongate, context);
  return warp(inside, elongated(inside.extent, elongate.by), context);
}

Extent Compiler::swirl(const shape::Operator& parent, bool bends, double rate, const Context& context) {
  const Inside inside = compile_inside(parent, context);
  const auto warped = swirled(inside.extent, bends, rate, inside.reach);
  if (!warped)
    context.fail("this shape is endless across the axis that it turns about: intersect it with a box first");
  return warp(inside, *warped, context);
}

Extent Compiler::add_form(const shape::Twist& twist, const Context& context) {
  return swirl(twist, false, twist.rate, context);
}

Extent Compiler::add_form(const shape::Bend& bend, const Context& context) {
  return swirl(bend, true, bend.rate, context);
}

Extent Compiler::unite_grid(const Vec3<int>& size, const Context& context, auto add_at) {
  return fold(Boolean::unite, 0, 0, static_cast<std::size_t>(size.x) * size.y * size.z, context,
              [&](std::size_t index, const Context& inner) {
                const int n = static_cast<int>(index);
                return add_at(Vec3{n % size.x, n / size.x % size.y, n / (size.x * size.y)}, inner);
              });
}

Extent Compiler::add_form(const shape::Repeat& repeat, const Context& context) {
  constexpr double most_lattices = 4096;
  constexpr double most_placed_copies = 256;
  const Vec3<int> count = repeat.count.value_or(PerAxis<int>{});
  const Vec3<int> copies = each(Vec3{0, 1, 2}, [&](int axis) {
    return component(repeat.spacing, axis) > 0 ? component(count, axis) : 1;
  });
  const double total = 1.0 * copies.x * copies.y * copies.z;
  // A few copies are faster as shapes of their own, which can be pruned one by one.
  if (total > 0 && total * context.copies <= most_placed_copies && !context.is_warped()) {
    return unite_grid(copies, context, [&](const Vec3<int>& place, Context inner) {
      inner.copies *= total;
      const Vector offset = (cast<double>(place) - cast<double>(copies - splat(1)) * 0.5) * repeat.spacing;
      return add_operands(repeat, inner.moved(translation(offset), 1, 1));
    });
  }

  const Inside inside = compile_inside(repeat, context);
  const Vector needed = lattices_needed(inside.extent, repeat.spacing, count, inside.reach);
  const double lattices = needed.x * needed.y * needed.z;
  if (!(lattices <= most_lattices)) {
    context.fail(
        fmt::format("more than {} copies overlap: widen 'spacing', or set it to 0 along an axis on which "
                    "the shape is endless",
                    most_lattices));
  }
  const Vec3<int> stride = cast<int>(needed);
  return unite_grid(stride, context, [&](const Vec3<int>& phase, const Context& inner) {
    return warp(inside, repeated(inside.extent, repeat.spacing, count, stride, phase), inner);
  });
}

}  // namespace octaray::sdf
