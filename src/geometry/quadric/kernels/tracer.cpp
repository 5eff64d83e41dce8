#include "geometry/quadric/kernels/tracer.h"

#include <algorithm>

#include "geometry/quadric/kernels/intersect.h"
#include "math/overloaded.h"
#include "sampling/kernels/warps.h"
#include "simd/queue.h"

namespace octaray::quadric {
namespace {

/// A cone that meets more leaves and balls than this is wider than the detail, and single rays are cheaper.
constexpr int cone_work_limit = 40 * lanes;

Span<float> span_of_times(std::span<const RayPacket> rays) {
  Span<Float> times{vast, -vast};
  for (const RayPacket& packet : rays) {
    const Mask is_live = packet.far > 0.0F;
    times = {select(is_live, min(times.enter, packet.time), times.enter),
             select(is_live, max(times.leave, packet.time), times.leave)};
  }
  return {lowest_lane(times.enter), highest_lane(times.leave)};
}

void visit_unless_ball(const Analytic& analytic, auto visit) {
  std::visit(Overloaded{[](const Ball& /*never here*/) {}, visit}, analytic.form);
}

TexturePoint texture_point(const QuadricSet::Object& object, const RayPacket& rays, const Contact& contact) {
  TexturePoint point = point_in_object(object.to_object, rays, contact);
  if (object.layout == UvLayout::none) return point;
  const Float3 p = object.to_unit.point(rays.at(rays.far));
  Mask is_round(object.layout == UvLayout::sphere || object.layout == UvLayout::cylinder);
  // A cap has the image as a disk has. Only there is the normal along the axis.
  constexpr float cap_slope = 1e-4F;
  const Float3 normal = object.from_unit.transposed(contact.normal);
  if (object.layout == UvLayout::cylinder)
    is_round = ~((length(normal.x, normal.z) < cap_slope * abs(normal.y)) & (abs(p.y) > 1 - cap_slope));
  Vec2<Float> around = any(is_round) ? latitude_longitude({p.x, p.y, -p.z}) : Vec2<Float>{};
  if (object.layout == UvLayout::cylinder) around.y = 0.5F - 0.5F * p.y;
  const float half = object.layout == UvLayout::endless ? 0 : 0.5F;
  point.uv = {select(is_round, around.x, half + (1 - half) * p.x),
              select(is_round, around.y, half + (1 - half) * p.z)};
  const Float3 rates =
      Vec3{length(object.to_unit.x), length(object.to_unit.y), length(object.to_unit.z)} / point.width;
  point.uv_rate = {
      rates.x * select(is_round, 0.5F / pi, 1 - half),
      select(is_round, rates.y * (object.layout == UvLayout::sphere ? 1 / pi : 0.5F), rates.z * (1 - half))};
  const Float3 along_u = select(is_round, Float3{p.z, 0.0F, -p.x}, Float3{1.0F, 0.0F, 0.0F});
  point.tangent = tangent_along(object.from_unit.vector(along_u), contact.normal);
  return point;
}

}  // namespace

std::unique_ptr<GeometryPlan> plan(std::span<const PlacedObject> objects, const PlanContext& context) {
  return new_plan(objects, context, [](QuadricSet set) -> std::shared_ptr<const Geometry> {
    return traced_by<Tracer>(std::move(set));
  });
}

LeafEntry Tracer::entry_of(std::uint32_t primitive) const {
  if (!set_.tree().empty())
    return entry_at(leaf_at(set_.tree(), primitive / lanes), static_cast<int>(primitive % lanes));
  const auto* ball = std::get_if<Ball>(&set_.objects()[primitive].analytic->form);
  return ball != nullptr ? LeafEntry{*ball, primitive, 0} : LeafEntry{{}, primitive, QuadricSet::no_ball};
}

std::uint32_t Tracer::primitive_at(const float* leaf, int slot) const {
  return static_cast<std::uint32_t>(number_of_leaf(set_.tree(), leaf) * lanes) +
         static_cast<std::uint32_t>(slot);
}

Vec3<float> Tracer::velocity_of(std::uint32_t primitive) const {
  const float* x = &set_.velocities()[std::size_t{primitive} / lanes * 3 * lanes + primitive % lanes];
  return {x[0], x[lanes], x[std::ptrdiff_t{2} * lanes]};
}

Float3 Tracer::velocities_in(const float* leaf) const {
  return leaf_vector(set_.velocities(), number_of_leaf(set_.tree(), leaf));
}

Float3 Tracer::centers_at(const float* leaf, float time) const {
  return octaray::centers_at(set_.tree(), set_.velocities(), leaf, time);
}

void Tracer::meet_ball(const Query& query, std::size_t first, std::size_t end, const Ball& ball,
                       std::uint32_t primitive) const {
  const Float3 center = cast<Float>(ball.center - eye_);
  const Float radius = ball.radius;
  const Query own = query;
  const auto meet_all = [&](auto center_at) {
    for (std::size_t packet = first; packet < end; ++packet) {
      const RayPacket& rays = own.rays[packet];
      const auto [found, t] = cross_ball(rays.origin, rays.direction, rays.far, center_at(rays.time), radius);
      own.record(packet, found, t, primitive);
    }
  };
  if (!moves()) return meet_all([&](Float /*time*/) { return center; });
  meet_all([&, velocity = velocity_of(primitive)](Float time) { return velocity * time + center; });
}

/// Tests a run of packets against one entry.
OCTARAY_INLINE_ALL void Tracer::meet(const Query& query, std::size_t first, std::size_t end,
                                     const LeafEntry& entry, std::uint32_t primitive) const {
  if (entry.item != QuadricSet::no_ball) return meet_ball(query, first, end, entry.ball, primitive);
  const QuadricSet::Object& object = set_.objects()[entry.object];
  visit_unless_ball(*object.analytic, [&](const auto& form) {
    for (std::size_t packet = first; packet < end; ++packet) {
      RayPacket rays = query.rays[packet].from_eye_at(eye_);
      if (query.wants_hits())
        rays.far = rays.far + select(query.hits[packet].found(), tie_window(query.rays[packet]), 0.0F);
      if (object.is_pane) rays.far = unlimited;
      Crossing crossing = cross(rays, form);
      if (none(crossing.found)) continue;
      if constexpr (std::is_same_v<decltype(form), const Flat&>) {
        if (object.is_sheet) lift(query, packet, form, object.is_pane, crossing);
      }
      if (query.wants_hits()) break_ties(query, packet, object, crossing);
      query.record(packet, crossing.found, crossing.t, primitive);
    }
  });
}

/// A marched ray lands short of its surface, and so would hide a sheet that lies there. A pane is met that
/// much early itself, since the ray then has to go on to what it lies on.
void Tracer::lift(const Query& query, std::size_t packet, const Flat& sheet, bool is_pane,
                  Crossing& crossing) const {
  if (query.marched_far.empty() && !is_pane) return;
  const RayPacket& rays = query.rays[packet];
  const Float from_eye = largest(abs(rays.at(crossing.t)));
  constexpr float welds_before_pane = 3;
  const Float height = sheet_lift_.at(from_eye) + (is_pane ? welds_before_pane * weld_.at(from_eye) : 0.0F);
  const Float early = crossing.t - height / abs(dot(rays.direction, sheet.normal));
  if (is_pane) {
    crossing = {crossing.found & (early > 0.0F) & (early < rays.far), early};
  } else {
    Float& limit = query.marched_far[packet];
    limit = select(crossing.found, min(limit, early), limit);
  }
}

/// Of two faces in one place, the same is seen whichever was met first. Against another geometry's it is
/// ours, since loose objects, the larger ones, come first. The ray ends before both.
void Tracer::break_ties(const Query& query, std::size_t packet, const QuadricSet::Object& object,
                        Crossing& crossing) const {
  RayPacket& rays = query.rays[packet];
  const Hit& earlier = query.hits[packet];
  const Mask ties = crossing.found & (crossing.t > rays.far - tie_window(rays));
  if (none(ties)) return;
  rays.far = select(ties, min(rays.far, crossing.t), rays.far);
  crossing.t = select(ties, rays.far, crossing.t);
  for_each_distinct(earlier.primitive, ties & equal(earlier.instance, query.first_instance),
                    [&](std::uint32_t primitive, Mask same) {
                      if (!object.covers(set_.objects()[entry_of(primitive).object]))
                        crossing.found = crossing.found & ~same;
                    });
}

void Tracer::enclose(const Enclosure& enclosure) {
  for (std::size_t packet = 0; packet < enclosure.points.size(); ++packet) {
    const Float3 points = enclosure.points[packet] + eye_;
    const auto offer = [&](const LeafEntry& entry, Mask among) {
      const QuadricSet::Object& object = set_.objects()[entry.object];
      if (!object.analytic) {
        const float size = std::cbrt(4 * pi / 3) * entry.ball.radius;
        const Vec3<float> tint =
            object.colored && enclosure.all != nullptr ? object.colored->colors[entry.item] : splat(1.0F);
        return enclosure.offer(packet, among, object.surface, size, object.to_object, eye_, tint);
      }
      if (object.is_open) return;
      const Mask inside =
          std::visit([&](const auto& form) { return holds(form, points); }, object.analytic->form);
      enclosure.offer(packet, among & inside, object.surface, object.size, object.to_object, eye_);
    };
    if (set_.tree().empty()) {
      for (std::uint32_t object = 0; object < set_.objects().size(); ++object)
        offer(entry_of(object), Mask(true));
      continue;
    }
    for_each_lane(is_within(points, set_.bounds()), [&](int point) {
      const PointProbe probe(lane(points, point));
      const Mask own = equal(lane_numbers(), static_cast<std::uint32_t>(point));
      walk_.visit_leaves(probe, 0, vast, [&](const float* leaf) {
        const Float3 apart = centers_at(leaf, lane(enclosure.times[packet], point)) - lane(points, point);
        for_each_lane(length_squared(apart) <= square(row(leaf, Bvh::radius_row)),
                      [&](int slot) { offer(entry_at(leaf, slot), own); });
      });
    });
  }
}

/// The hull walks the tree, and each block's own cone picks from the leaves. False if it gave up.
OCTARAY_INLINE_ALL bool Tracer::trace_together(const Query& blocks, const Sheaf& sheaf, const Cone& hull,
                                               unsigned members) {
  const auto rays_of = [&](int member) {
    return run_of(blocks.rays, static_cast<std::size_t>(member), block_packets);
  };
  std::array<float, sheaf_blocks> fars{};
  for_each_bit(members, [&](int member) { fars[member] = farthest(rays_of(member)); });
  std::array<Span<float>, sheaf_blocks> times{};
  if (moves()) for_each_bit(members, [&](int member) { times[member] = span_of_times(rays_of(member)); });
  const auto touched_by = [&](int member, const float* leaf) {
    const auto [open, close] = times[member];
    const Float sweep = moves() ? length(velocities_in(leaf)) * ((close - open) / 2) : 0.0F;
    return touched_balls(*sheaf.cones[member], centers_at(leaf, (open + close) / 2),
                         row(leaf, Bvh::radius_row) + sweep, fars[member]);
  };
  float far = *std::ranges::max_element(fars);
  int work_left = cone_work_limit * std::popcount(members);
  walk_.visit_leaves(ConeProbe(hull), 0, far, [&](const float* leaf) {
    std::array<unsigned, sheaf_blocks> touched{};
    unsigned busy = 0;
    for_each_bit(members, [&](int member) {
      touched[member] = bits(touched_by(member, leaf));
      busy |= (touched[member] != 0 ? 1U : 0U) << member;
    });
    for_each_bit(busy, [&](int member) {
      const std::span<RayPacket> rays = rays_of(member);
      const std::size_t first = static_cast<std::size_t>(member) * block_packets;
      for_each_bit(touched[member], [&](int slot) {
        meet(blocks, first, first + rays.size(), entry_at(leaf, slot), primitive_at(leaf, slot));
      });
      fars[member] = farthest(rays);
      work_left -= std::popcount(touched[member]);
    });
    far = --work_left < 0 ? 0 : *std::ranges::max_element(fars);
  });
  return work_left >= 0;
}

OCTARAY_INLINE_ALL void Tracer::trace_alone(const Query& query) {
  stream_.walk(query.wants_hits(), [&](LoneRay& ray, std::uint32_t number) {
    const float* leaf = leaf_at(set_.tree(), number);
    const std::size_t packet = ray.number / lanes;
    const Mask is_other = equal(as_word(row(leaf, Bvh::item_row)), QuadricSet::no_ball);
    const auto [found, t] =
        cross_ball(ray.origin, ray.direction, select(is_other, vast, ray.far),
                   centers_at(leaf, lane(query.rays[packet].time, static_cast<int>(ray.number % lanes))),
                   row(leaf, Bvh::radius_row));
    if (none(found)) return;
    // Another ray of its packet may have had it tested against an object.
    const auto recorded = [&] { return lane(query.rays[packet].far, static_cast<int>(ray.number % lanes)); };
    const Float candidates = select(found & ~is_other, t, vast);
    if (const float nearest = lowest_lane(candidates); nearest < recorded())
      query.record(ray.number, query.wants_hits() ? nearest : 0,
                   primitive_at(leaf, first_lane(equal(candidates, nearest))));
    for_each_lane(found & is_other, [&](int slot) {
      meet(query, packet, packet + 1, entry_at(leaf, slot), primitive_at(leaf, slot));
    });
    ray.far = recorded();
  });
  stream_.clear();
}

void Tracer::intersect(const Query& query) {
  for (std::size_t index = 0; index < query.sheaf_count(); ++index) {
    const Query blocks = query.sheaf(index);
    if (set_.tree().empty()) {
      for (std::uint32_t object = 0; object < set_.objects().size(); ++object)
        meet(blocks, 0, blocks.rays.size(), entry_of(object), object);
      continue;
    }
    unsigned finished = 0;
    if (!query.sheaves.empty()) {
      const Sheaf sheaf = query.sheaves[index].from_eye_at(eye_);
      sheaf.for_each_bundle([&](const Cone& hull, unsigned members) {
        finished |= trace_together(blocks, sheaf, hull, members) ? members : 0;
      });
    }
    for (std::size_t packet = 0; packet < blocks.rays.size(); ++packet) {
      if ((finished >> packet / block_packets & 1U) != 0) continue;
      const RayPacket rays = blocks.rays[packet].from_eye_at(eye_);
      stream_.add(rays, (rays.far > 0.0F) & is_finite(sum(rays.origin + rays.direction)),
                  index * sheaf_packets + packet);
    }
  }
  trace_alone(query);
}

OCTARAY_INLINE_ALL void Tracer::describe(const Description& description) {
  for (std::size_t packet = 0; packet < description.rays.size(); ++packet) {
    if (const Mask own = description.own_hits(packet); any(own)) describe(description, packet, own);
  }
}

void Tracer::describe(const Description& description, std::size_t packet, Mask own) const {
  const auto rays = [&] { return description.rays[packet].from_eye_at(eye_); };
  SurfacePoint& point = description.points[packet];
  // All the balls are worked out together, whichever they are.
  Float3 centers = splat<Float>(0.0F);
  Float radii = 0.0F;
  Word objects = 0U;
  Mask textured(false);
  Word surfaces = point.surface;
  for_each_distinct(description.hits[packet].primitive, own, [&](std::uint32_t primitive, Mask same) {
    const auto [ball, number, particle] = entry_of(primitive);
    const QuadricSet::Object& object = set_.objects()[number];
    objects = select(same, Word(number), objects);
    surfaces = select(same, Word(description.first_surface + object.surface), surfaces);
    if (description.wants_texture() &&
        description.is_textured[description.first_surface + object.surface] != 0)
      textured = textured | same;
    if (particle == QuadricSet::no_ball) {
      return visit_unless_ball(*object.analytic, [&](const auto& form) {
        Contact contact = touch(rays(), form);
        // New rays must start clear of a field that it lies on, too.
        if (sees_fields_ && object.is_sheet && !object.is_pane) {
          const RayPacket& own_rays = description.rays[packet];
          contact.clearance =
              contact.clearance + 0.5F * sheet_lift_.at(largest(abs(own_rays.at(own_rays.far))));
        }
        copy_lanes(same, contact, static_cast<Contact&>(point));
      });
    }
    centers = select(same,
                     moves() ? velocity_of(primitive) * description.rays[packet].time + ball.center
                             : cast<Float>(ball.center),
                     centers);
    radii = select(same, ball.radius, radii);
    if (description.wants_mix && object.tells_particle)
      point.mix.copy = select(same, Word(particle), point.mix.copy);
    if (description.wants_mix && object.colored)
      point.mix.tint = select(same, cast<Float>(object.colored->colors[particle]), point.mix.tint);
  });
  if (const Mask on_ball = radii > 0.0F; any(on_ball))
    copy_lanes<Contact>(
        on_ball, touch_ball(description.rays[packet], centers - eye_, radii, largest(abs(eye_))), point);
  point.surface = surfaces;
  if (!description.wants_texture()) return;
  point.texture.shading_normal = select(own, point.normal, point.texture.shading_normal);
  for_each_distinct(objects, textured, [&](std::uint32_t number, Mask same) {
    copy_lanes(same, texture_point(set_.objects()[number], rays(), point), point.texture);
  });
}

}  // namespace octaray::quadric
