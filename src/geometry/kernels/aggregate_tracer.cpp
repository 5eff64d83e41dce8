#include "geometry/kernels/aggregate_tracer.h"

#include <algorithm>

#include "simd/queue.h"

namespace octaray {
namespace {

/// A little before the entry, which is itself rounded.
float start_before(float entry) { return max(entry, 0.0F) * (1 - 4 * rounding_error); }

}  // namespace

AggregateTracer::AggregateTracer(const Aggregate& aggregate, const Eye& eye)
    : aggregate_(aggregate),
      eye_(eye.position),
      sees_fields_(eye.sees_fields || aggregate.members_traits.is_marched),
      sheet_lift_(eye.limits.sheet_lift()),
      tracers_(aggregate.members.size()),
      search_(aggregate, eye.limits.max_distance) {}

GeometryTracer& AggregateTracer::tracer_of(std::size_t member) {
  const Member& wanted = aggregate_.members[member];
  if (!tracers_[member])
    tracers_[member] = wanted.geometry->new_tracer({wanted.eye, aggregate_.limits, sees_fields_});
  return *tracers_[member];
}

Line AggregateTracer::line_of(std::span<const RayPacket> rays, std::uint32_t ray) const {
  const int at = static_cast<int>(ray % lanes);
  return {lane(rays[ray / lanes].origin, at) + eye_, lane(rays[ray / lanes].direction, at),
          lane(rays[ray / lanes].time, at)};
}

void AggregateTracer::intersect(const Query& query) {
  for (std::size_t number = 0; number < aggregate_.loose_members; ++number) {
    const Member& member = aggregate_.members[number];
    if ((member.layers & query.meets) == 0) continue;
    Query inner = query;
    inner.first_instance += member.first_instance;
    tracer_of(number).intersect(inner);
  }
  if (!aggregate_.tree.empty()) intersect_instances(query);
}

void AggregateTracer::intersect_instances(const Query& query) {
  const auto far_of = [&](std::uint32_t ray) {
    return lane(query.rays[ray / lanes].far, static_cast<int>(ray % lanes));
  };
  for (std::uint32_t first = 0; const RayPacket& rays : query.rays) {
    for_each_lane((rays.far > 0.0F) & is_finite(sum(rays.origin + rays.direction)), [&](int at) {
      searching_.emplace_back(first + static_cast<std::uint32_t>(at), Entries{});
    });
    first += lanes;
  }
  while (!searching_.empty()) {
    for (auto& [ray, entries] : searching_)
      entries = search_.next_entries(line_of(query.rays, ray), query.near, far_of(ray), entries);
    for (std::size_t turn = 0; turn < Entries::most; ++turn) {
      for (const auto& [ray, entries] : searching_) {
        const Entry& entry = entries.list[turn];
        if (turn < entries.count && entry.t < far_of(ray))
          visits_.push_back({ray, entry.instance, start_before(entry.t)});
      }
      for_each_member(query.rays,
                      [&](const Member& member, std::span<const Visit> visits, GeometryTracer& tracer) {
                        if ((member.layers & query.meets) != 0) enter(query, member, visits, tracer);
                      });
    }
    std::erase_if(searching_, [&](const auto& search) {
      return search.second.count < Entries::most || far_of(search.first) <= search.second.list.back().t;
    });
  }
}

/// Uses up the visits, a member at a time.
void AggregateTracer::for_each_run(auto visit_run) {
  const auto member_of = [&](const Visit& visit) { return aggregate_.instances[visit.instance].member; };
  if (!aggregate_.holds_copies) std::ranges::stable_sort(visits_, {}, &Visit::instance);
  for (auto first = visits_.begin(), end = first; first != visits_.end(); first = end) {
    const std::uint32_t member = member_of(*first);
    end = std::partition_point(first, visits_.end(),
                               [&](const Visit& visit) { return member_of(visit) == member; });
    visit_run(member, std::span<Visit>(first, end));
  }
  visits_.clear();
}

/// The same, with their rays in its space in `inner_rays_`.
void AggregateTracer::for_each_member(std::span<const RayPacket> rays, auto visit_member) {
  for_each_run([&](std::uint32_t member, std::span<Visit> visits) {
    const float reach = search_.reach_for(aggregate_.members[member]);
    inner_rays_.assign((visits.size() + lanes - 1) / lanes, {});
    for (std::size_t i = 0; Visit& visit : visits) {
      const Instance& instance = aggregate_.instances[visit.instance];
      const auto [origin, direction, time] = line_of(rays, visit.ray);
      const Vec3<float> turned = instance.to_member().vector(direction);
      visit.stretch = length(turned);
      const RayPacket& outer = rays[visit.ray / lanes];
      const int from = static_cast<int>(visit.ray % lanes);
      RayPacket& inner = inner_rays_[i / lanes];
      const int to = static_cast<int>(i++ % lanes);
      set_lane(inner.origin, to,
               instance.to_member().vector(origin - aggregate_.position_of(visit.instance, time) +
                                           direction * visit.start));
      set_lane(inner.direction, to, turned / visit.stretch);
      set_lane(inner.far, to,
               min((min(lane(outer.far, from), reach) - visit.start) * visit.stretch, unlimited));
      set_lane(inner.time, to, time);
    }
    visit_member(aggregate_.members[member], visits, tracer_of(member));
  });
}

void AggregateTracer::enter(const Query& query, const Member& member, std::span<const Visit> visits,
                            GeometryTracer& tracer) {
  inner_hits_.assign(query.wants_hits() ? inner_rays_.size() : 0, {no_instance, 0U});
  inner_steps_.assign(query.steps.empty() ? 0 : inner_rays_.size(), 0.0F);
  inner_marched_far_.assign(query.marched_far.empty() ? 0 : inner_rays_.size(), 0.0F);
  const bool has_sheets = query.wants_hits() && member.geometry->traits.has_sheets;
  for (std::size_t i = 0; i < visits.size() && (has_sheets || !inner_marched_far_.empty()); ++i)
    share_ties(query, visits[i], i, has_sheets);
  tracer.intersect({.rays = inner_rays_,
                    .hits = inner_hits_,
                    .counts = query.counts,
                    .steps = inner_steps_,
                    .meets = query.meets,
                    .marched_far = inner_marched_far_,
                    .is_scattered = query.is_scattered});
  for (std::size_t i = 0; i < visits.size(); ++i) {
    const auto& [ray, instance, start, stretch] = visits[i];
    const auto inner = [i](const auto& packet) { return lane(packet, static_cast<int>(i % lanes)); };
    const float t = inner(inner_rays_[i / lanes].far);
    if (!inner_steps_.empty()) query.add_steps(ray, inner(inner_steps_[i / lanes]));
    if (!query.wants_hits() && t == 0) query.record(ray, 0, 0);
    if (!query.wants_hits() || inner(inner_hits_[i / lanes].instance) == no_instance) continue;
    const Hit& hit = inner_hits_[i / lanes];
    const std::uint32_t copy = aggregate_.holds_copies ? instance : 0;
    const int at = static_cast<int>(ray % lanes);
    const float outer_t = clamp(start + t / stretch, tiny, lane(query.rays[ray / lanes].far, at));
    query.record(ray, outer_t, inner(hit.primitive),
                 member.first_instance + copy * member.geometry->instances + inner(hit.instance));
    if (inner_marched_far_.empty() || inner(inner_marched_far_[i / lanes]) >= t) continue;
    // Our fields may have a coarser tolerance than the member's.
    const Vec3<float> place = lane(query.rays[ray / lanes].at(outer_t), at);
    const float lift_ratio = max(sheet_lift_.at(largest(abs(place))) / member.sheet_lift, 1 / stretch);
    set_lane(query.marched_far[ray / lanes], at,
             outer_t - (t - inner(inner_marched_far_[i / lanes])) * lift_ratio);
  }
}

/// Lets a member's flat objects lie on our faces, and ours on its marched ones.
void AggregateTracer::share_ties(const Query& query, const Visit& visit, std::size_t inner_ray,
                                 bool has_sheets) {
  const std::size_t packet = visit.ray / lanes;
  const int from = static_cast<int>(visit.ray % lanes);
  const int to = static_cast<int>(inner_ray % lanes);
  if (!inner_marched_far_.empty()) {
    set_lane(inner_marched_far_[inner_ray / lanes], to,
             (lane(query.marched_far[packet], from) - visit.start) * visit.stretch);
  }
  if (!has_sheets || lane(query.hits[packet].instance, from) == no_instance) return;
  Float& far = inner_rays_[inner_ray / lanes].far;
  set_lane(far, to, lane(far, to) + lane(tie_window(query.rays[packet]), from) * visit.stretch);
}

void AggregateTracer::enclose(const Enclosure& enclosure) {
  for (std::size_t number = 0; number < aggregate_.loose_members; ++number) {
    const Member& member = aggregate_.members[number];
    if ((member.layers & enclosure.meets) == 0) continue;
    Enclosure inner = enclosure;
    inner.first_surface += member.first_surface;
    tracer_of(number).enclose(inner);
  }
  if (!aggregate_.tree.empty()) enclose_in_instances(enclosure);
}

void AggregateTracer::enclose_in_instances(const Enclosure& enclosure) {
  const auto point_of = [&](std::uint32_t number) {
    return lane(enclosure.points[number / lanes], static_cast<int>(number % lanes)) + eye_;
  };
  const auto time_of = [&](std::uint32_t number) {
    return lane(enclosure.times[number / lanes], static_cast<int>(number % lanes));
  };
  const auto position_of = [&](const Visit& visit) {
    return aggregate_.position_of(visit.instance, time_of(visit.ray));
  };
  for (std::uint32_t point = 0; point < enclosure.points.size() * lanes; ++point) {
    if (!std::isfinite(sum(point_of(point)))) continue;
    search_.visit_around(point_of(point), time_of(point),
                         [&](std::uint32_t instance) { visits_.push_back({point, instance, 0}); });
  }
  for_each_run([&](std::uint32_t member, std::span<Visit> visits) {
    if ((aggregate_.members[member].layers & enclosure.meets) == 0) return;
    inner_places_.assign((visits.size() + lanes - 1) / lanes, splat<Float>(nowhere));
    inner_times_.assign(inner_places_.size(), 0.0F);
    inner_occupants_.assign(inner_places_.size(), Occupant::air());
    for (std::size_t i = 0; i < visits.size(); ++i) {
      const Instance& instance = aggregate_.instances[visits[i].instance];
      set_lane(inner_places_[i / lanes], static_cast<int>(i % lanes),
               instance.to_member().vector(point_of(visits[i].ray) - position_of(visits[i])));
      set_lane(inner_times_[i / lanes], static_cast<int>(i % lanes), time_of(visits[i].ray));
    }
    inner_containments_.clear();
    tracer_of(member).enclose({inner_places_, inner_times_, inner_occupants_, enclosure.precedences,
                               enclosure.first_surface + aggregate_.members[member].first_surface,
                               enclosure.meets, enclosure.all != nullptr ? &inner_containments_ : nullptr});
    const auto offer = [&](const Visit& visit, std::uint32_t surface, float size, const Vec3<float>& tint,
                           const Affine<float>& to_texture) {
      const Instance& instance = aggregate_.instances[visit.instance];
      enclosure.offer(
          visit.ray / lanes, equal(lane_numbers(), visit.ray % std::uint32_t{lanes}),
          surface - enclosure.first_surface, size / std::cbrt(abs(instance.to_member().determinant())),
          to_texture.after(instance.to_member()), eye_ - position_of(visit), tint * instance.tint);
    };
    for (const Containment& found : inner_containments_) {
      for_each_lane(found.chosen, [&](int at) {
        offer(visits[found.packet * lanes + static_cast<std::size_t>(at)], found.surface, 0, found.tint,
              found.to_texture);
      });
    }
    for (std::size_t i = 0; i < visits.size(); ++i) {
      const auto inner = [i](const auto& packet) { return lane(packet, static_cast<int>(i % lanes)); };
      const Occupant& found = inner_occupants_[i / lanes];
      if (inner(found.surface) != no_surface)
        offer(visits[i], inner(found.surface), inner(found.size), inner(found.tint), {});
    }
  });
}

void AggregateTracer::describe(const Description& description) {
  for (std::size_t number = 0; number < aggregate_.loose_members; ++number) {
    Description inner = description;
    inner.first_instance += aggregate_.members[number].first_instance;
    inner.first_surface += aggregate_.members[number].first_surface;
    tracer_of(number).describe(inner);
  }
  if (!aggregate_.tree.empty()) describe_instances(description);
}

void AggregateTracer::describe_instances(const Description& description) {
  const std::span<const Member> members = std::span(aggregate_.members).subspan(aggregate_.loose_members);
  const auto number_of = [&](std::uint32_t ray) {
    return lane(description.hits[ray / lanes].instance, static_cast<int>(ray % lanes)) -
           description.first_instance;
  };
  for (std::uint32_t ray = 0; ray < description.rays.size() * lanes; ++ray) {
    const std::uint32_t number = number_of(ray);
    if (number < members.front().first_instance || number >= aggregate_.instance_numbers) continue;
    const auto instance = static_cast<std::uint32_t>(
        aggregate_.holds_copies
            ? number / members.front().geometry->instances
            : std::ranges::upper_bound(members, number, {}, &Member::first_instance) - members.begin() - 1);
    const float entry = search_.entry_into(instance, line_of(description.rays, ray));
    visits_.push_back({ray, instance, start_before(entry)});
  }

  for_each_member(description.rays, [&](const Member& member, std::span<const Visit> visits,
                                        GeometryTracer& tracer) {
    inner_hits_.assign(inner_rays_.size(), {no_instance, 0U});
    for (std::size_t i = 0; const Visit& visit : visits) {
      Hit& hit = inner_hits_[i / lanes];
      const int to = static_cast<int>(i++ % lanes);
      copy_lane(description.hits[visit.ray / lanes], static_cast<int>(visit.ray % lanes), hit, to);
      set_lane(hit.instance, to, (number_of(visit.ray) - member.first_instance) % member.geometry->instances);
    }
    inner_points_.resize(inner_rays_.size());
    const Description inner{inner_rays_,
                            inner_hits_,
                            inner_points_,
                            description.wants_mix,
                            description.is_textured,
                            0,
                            description.first_surface + member.first_surface};
    inner.clear();
    tracer.describe(inner);
    for (std::size_t i = 0; i < visits.size(); ++i) carry_out(description, visits[i], i);
  });
}

/// Brings a point from its member's space into ours.
void AggregateTracer::carry_out(const Description& description, const Visit& visit,
                                std::size_t inner_ray) const {
  const Instance& instance = aggregate_.instances[visit.instance];
  const SurfacePoint& inner = inner_points_[inner_ray / lanes];
  const int from = static_cast<int>(inner_ray % lanes);
  SurfacePoint& point = description.points[visit.ray / lanes];
  const int to = static_cast<int>(visit.ray % lanes);

  const Vec3<float> normal = instance.to_member().transposed(lane(inner.normal, from));
  const float shrink = 1 / length(normal);
  const RayPacket& rays = description.rays[visit.ray / lanes];
  const float error =
      lane(position_error(rays, rays.far, largest(abs(eye_)) + largest(abs(instance.position))), to);
  const float clearance = lane(inner.clearance, from) * shrink;
  set_lane(point.normal, to, normal * shrink);
  set_lane(point.clearance, to, clearance + error);
  set_lane(point.height, to, lane(inner.height, from) * shrink);
  set_lane(point.surface, to, lane(inner.surface, from));

  if (description.wants_mix) {
    copy_lane(inner.mix, from, point.mix, to);
    set_lane(point.mix.tint, to, lane(inner.mix.tint, from) * instance.tint);
    // The copies of copies count up first through the outer ones.
    const auto copies = static_cast<std::uint32_t>(aggregate_.instances.size());
    if (aggregate_.holds_copies)
      set_lane(point.mix.copy, to, lane(inner.mix.copy, from) * copies + visit.instance);
  }
  if (description.wants_texture()) {
    copy_lane(inner.texture, from, point.texture, to);
    const Affine<float> to_member = instance.to_member();
    const auto [x, y, z] = lane(inner.texture.tangent, from);
    // These are the columns of the inverse, but for the determinant.
    const Vec3<float> tangent = cross(to_member.y, to_member.z) * x + cross(to_member.z, to_member.x) * y +
                                cross(to_member.x, to_member.y) * z;
    set_lane(point.texture.tangent, to,
             normalize(tangent / dot(to_member.x, cross(to_member.y, to_member.z))));
    set_lane(point.texture.shading_normal, to,
             normalize(to_member.transposed(lane(inner.texture.shading_normal, from))));
    set_lane(point.texture.depth, to, lane(inner.texture.depth, from) * (1 + error / clearance));
    set_lane(point.texture.width, to, lane(inner.texture.width, from) / shrink);
  }
}

}  // namespace octaray
