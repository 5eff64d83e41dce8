#pragma once

#include "geometry/kernels/ray.h"
#include "motion/trajectory.h"
#include "simd/queue.h"

namespace octaray {

/// The map at the time of each chosen lane, of which there must be one. The others get any.
[[gnu::always_inline]] inline Affine<Float> transform_at(const AnimatedTransform& animated, Float time,
                                                         Mask chosen) {
  const auto segments = static_cast<float>(animated.keys.size() - 1);
  const Float place = time * animated.keys_per_frame + 0.5F * segments;
  const Float first = select(place > 0.0F, min(floor(place), segments - 1), 0.0F);
  const Float share = place - first;
  const auto along = [&](std::uint32_t segment) {
    const auto between = [&](const Vec3<float>& from, const Vec3<float>& to) {
      return (to - from) * share + from;
    };
    const Affine<float>& from = animated.keys[segment];
    const Affine<float>& to = animated.keys[segment + 1];
    return Affine<Float>{between(from.x, to.x), between(from.y, to.y), between(from.z, to.z),
                         between(from.offset, to.offset)};
  };
  // Neighbours are close in time, so most packets are in one segment.
  const Word numbers = to_word(first);
  const std::uint32_t usual = lane(numbers, first_lane(chosen));
  Affine<Float> map = along(usual);
  for_each_distinct(numbers, chosen & ~equal(numbers, usual),
                    [&](std::uint32_t segment, Mask same) { copy_lanes(same, along(segment), map); });
  return map;
}

struct MappedRays {
  RayPacket rays;
  Float stretch;  ///< A length along them, over the same length before.
};

[[gnu::always_inline]] inline MappedRays mapped(const RayPacket& rays, const Affine<Float>& map) {
  const Float3 turned = map.vector(rays.direction);
  const Float stretch = length(turned);
  return {{map.point(rays.origin), turned * (1.0F / stretch), min(rays.far * stretch, unlimited), rays.time},
          stretch};
}

/// Takes a vector back through a map.
inline Float3 solved(const Affine<Float>& map, const Float3& v) {
  return (cross(map.y, map.z) * v.x + cross(map.z, map.x) * v.y + cross(map.x, map.y) * v.z) /
         map.determinant();
}

}  // namespace octaray
