#include "geometry/mesh/kernels/mesh_tracer.h"

#include <algorithm>
#include <ranges>

#include "geometry/mesh/kernels/triangle_point.h"
#include "geometry/mesh/mesh_plan.h"

namespace octaray::mesh {
namespace {

/// They are far apart, and along no edge that a modeller would make.
constexpr std::array<Vec3<float>, 3> voting_directions{
    {{0.31F, 0.87F, 0.38F}, {-0.83F, 0.13F, -0.54F}, {0.68F, -0.29F, -0.67F}}};

/// Embree's packets of this width, member for member.
struct EmbreeRays {
  Float3 origin;
  Float near;
  Float3 direction;
  Float time;
  Float far;
  Word mask, id, flags;
};

template <class T4, class T8, class T16>
constexpr auto by_width(T4 four, T8 eight, T16 sixteen) {
  return std::get<lanes / 8>(std::tuple(four, eight, sixteen));
}

}  // namespace

std::unique_ptr<GeometryPlan> plan(std::span<const PlacedObject> objects, const PlanContext& context) {
  return new_plan(objects, context, [](MeshSet set) -> std::shared_ptr<const Geometry> {
    const auto instances = static_cast<std::uint32_t>(set.parts.size());
    const auto geometry = traced_by<MeshTracer>(std::move(set));
    geometry->instances = instances;
    return geometry;
  });
}

MeshTracer::MeshTracer(const MeshSet& set, const Eye& eye)
    : set_(set),
      eye_(eye.position),
      bounds_(set.bounds().grown(tie_share * largest(set.bounds().reach() + abs(eye_)))),
      solid_bounds_(set.insides ? set.insides->bounds() : Bounds<float>{}),
      any_leaks_(
          std::ranges::any_of(set.solids, [](const MeshSet::Solid& solid) { return solid.closure.leaks; })) {
  initialize(context_);
}

void MeshTracer::intersect(const Query& query) {
  for (std::size_t packet = 0; packet < query.rays.size(); ++packet) {
    const RayPacket rays = query.rays[packet].from_eye_at(eye_);
    const auto [enter, leave] = cross_box(rays.origin, rays.direction, bounds_);
    const Mask chosen = (max(enter, 0.0F) < min(leave * (1 + rounding_error), rays.far)) &
                        (sum(abs(rays.origin) + abs(rays.direction)) < unlimited);
    if (none(chosen)) continue;
    query.is_scattered ? trace_alone(query, packet, rays, chosen)
                       : trace_together(query, packet, rays, chosen);
  }
}

void MeshTracer::trace_together(const Query& query, std::size_t packet, const RayPacket& rays, Mask chosen) {
  using Packet = decltype(by_width(RTCRayHit4{}, RTCRayHit8{}, RTCRayHit16{}));
  Packet own{};
  const EmbreeRays embree_rays{rays.origin, 0.0F, rays.direction, 0.0F, rays.far, ~0U, 0U, 0U};
  own.ray = std::bit_cast<decltype(own.ray)>(embree_rays);
  const Word valid = select(chosen, Word(~0U), Word(0U));
  const auto* const valid_lanes = reinterpret_cast<const int*>(&valid);
  if (query.wants_hits()) {
    call_embree(by_width(rtcIntersect4, rtcIntersect8, rtcIntersect16), context_, nullptr, own, valid_lanes,
                set_.faces->scene());
  } else {
    call_embree(by_width(rtcOccluded4, rtcOccluded8, rtcOccluded16), context_, nullptr, own.ray, valid_lanes,
                set_.faces->scene());
  }
  for_each_lane(chosen & (Float::load(own.ray.tfar) < rays.far), [&](int at) {
    const std::uint32_t part =
        query.wants_hits() ? set_.placements[own.hit.instID[0][at]].first_part + own.hit.geomID[at] : 0;
    query.record(packet * lanes + at, max(own.ray.tfar[at], tiny), own.hit.primID[at], part);
  });
}

void MeshTracer::trace_alone(const Query& query, std::size_t packet, const RayPacket& rays, Mask chosen) {
  for_each_lane(chosen, [&](int at) {
    const Vec3<float> origin = lane(rays.origin, at);
    const Vec3<float> direction = lane(rays.direction, at);
    const float far = lane(rays.far, at);
    RTCRayHit own{{origin.x, origin.y, origin.z, 0, direction.x, direction.y, direction.z, 0, far, ~0U, 0, 0},
                  {}};
    if (query.wants_hits()) {
      call_embree(rtcIntersect1, context_, nullptr, own, set_.faces->scene());
    } else {
      call_embree(rtcOccluded1, context_, nullptr, own.ray, set_.faces->scene());
    }
    if (!(own.ray.tfar < far)) return;
    const std::uint32_t part =
        query.wants_hits() ? set_.placements[own.hit.instID[0]].first_part + own.hit.geomID : 0;
    query.record(packet * lanes + at, max(own.ray.tfar, tiny), own.hit.primID, part);
  });
}

void MeshTracer::describe(const Description& description) {
  for (std::size_t packet = 0; packet < description.rays.size(); ++packet) {
    const Hit& hit = description.hits[packet];
    const Word numbers = hit.instance - description.first_instance;
    const Mask is_own = hit.found() & (to_float(numbers) >= 0.0F) &
                        (to_float(numbers) < static_cast<float>(set_.parts.size()));
    for_each_distinct(numbers, is_own, [&](std::uint32_t number, Mask same) {
      describe_triangles(set_, set_.parts[number], eye_, description, packet, same);
    });
  }
}

void MeshTracer::vote(const Vec3<float>& point, const Vec3<float>& direction) {
  crossings_.clear();
  set_.insides->list_crossings(point, direction, crossings_);
  std::ranges::sort(crossings_, {}, &TriangleTree::Crossing::instance);
  int count = 0;
  int turns = 0;
  for (std::size_t i = 0; const auto& [solid, turn] : crossings_) {
    ++count;
    turns += turn;
    ++i;
    if (i < crossings_.size() && crossings_[i].instance == solid) continue;
    if (set_.solids[solid].closure.starts_inside(std::exchange(count, 0), std::exchange(turns, 0)))
      votes_.push_back(solid);
  }
}

void MeshTracer::enclose(const Enclosure& enclosure) {
  if (!set_.insides) return;
  // One ray may leave by a hole, but hardly two of three.
  const std::span directions = std::span(voting_directions).first(any_leaks_ ? 3 : 1);
  for (std::size_t packet = 0; packet < enclosure.points.size(); ++packet) {
    const Float3 points = enclosure.points[packet] + eye_;
    for_each_lane(is_within(points, solid_bounds_), [&](int at) {
      votes_.clear();
      for (const Vec3<float>& direction : directions) vote(lane(points, at), direction);
      for (auto one = votes_.begin(); one != votes_.end(); ++one) {
        if (std::count(votes_.begin(), one, *one) != std::ssize(directions) / 2) continue;
        const MeshSet::Solid& solid = set_.solids[*one];
        enclosure.offer(packet, equal(lane_numbers(), static_cast<std::uint32_t>(at)), solid.surface,
                        solid.size, solid.to_object, eye_);
      }
    });
  }
}

}  // namespace octaray::mesh
