#pragma once

#include <algorithm>
#include <array>
#include <optional>

#include "geometry/kernels/ray.h"

namespace octaray {

/// The run with this index, when a list is cut into runs of `size`. An empty list has only empty ones.
template <class T>
std::span<T> run_of(std::span<T> all, std::size_t index, std::size_t size) {
  const std::size_t first = std::min(index * size, all.size());
  return all.subspan(first, std::min(size, all.size() - first));
}

/// Holds a block of rays: at any `t`, each is within `radius_at(t)` of `at(t)`.
struct Cone {
  Vec3<float> origin;
  Vec3<float> axis;
  float radius;
  float growth;

  [[nodiscard]] float radius_at(float t) const { return radius + growth * t; }
  [[nodiscard]] Vec3<float> at(float t) const { return origin + axis * t; }
};

/// Rays that fan out by more radians than this soon have nothing in common.
inline constexpr float widest_growth = 0.1F;

/// Nothing if the rays are idle, or fan out too widely to be worth following together.
inline std::optional<Cone> enclose(std::span<const RayPacket> rays) {
  while (!rays.empty() && none(rays.front().far > 0.0F)) rays = rays.subspan(1);
  while (!rays.empty() && none(rays.back().far > 0.0F)) rays = rays.first(rays.size() - 1);
  if (rays.empty()) return std::nullopt;

  // The first and last rays are opposite corners of a block of pixels.
  const int first = first_lane(rays.front().far > 0.0F);
  const int last = std::bit_width(bits(rays.back().far > 0.0F)) - 1;
  const Vec3<float> origin = (lane(rays.front().origin, first) + lane(rays.back().origin, last)) * 0.5F;
  const Vec3<float> axis = normalize(lane(rays.front().direction, first) + lane(rays.back().direction, last));
  if (!std::isfinite(sum(origin + axis))) return std::nullopt;

  Float origins_apart = 0.0F;
  Float directions_apart = 0.0F;
  for (const RayPacket& packet : rays) {
    const auto widen = [active = packet.far > 0.0F](Float& widest, Float apart) {
      widest = select(active & (apart > widest), apart, widest);
    };
    widen(origins_apart, length_squared(packet.origin - origin));
    widen(directions_apart, length_squared(packet.direction - axis));
  }
  const Cone cone{origin, axis, sqrt(highest_lane(origins_apart)) + rounding_error * largest(abs(origin)),
                  sqrt(highest_lane(directions_apart)) + rounding_error};
  return cone.growth < widest_growth ? std::optional(cone) : std::nullopt;
}

/// The cones of a few blocks, and one around them all.
struct Sheaf {
  std::array<std::optional<Cone>, sheaf_blocks> cones{};
  /// A bit for each block in `hull`. The others are idle or, if they have no cone, scattered.
  unsigned members = 0;
  Cone hull{};

  Sheaf() = default;
  OCTARAY_INLINE_ALL explicit Sheaf(std::span<const RayPacket> rays) {
    for (std::size_t block = 0; block < sheaf_blocks; ++block) {
      const auto& cone = cones[block] = enclose(run_of(rays, block, block_packets));
      if (!cone) continue;
      members |= 1U << block;
      hull.origin = hull.origin + cone->origin;
      hull.axis = hull.axis + cone->axis;
    }
    if (members == 0) return;
    hull.origin = hull.origin / static_cast<float>(std::popcount(members));
    hull.axis = normalize(hull.axis);
    for (const auto& cone : cones) {
      if (!cone) continue;
      hull.radius = max(hull.radius, cone->radius + length(cone->origin - hull.origin));
      hull.growth = max(hull.growth, cone->growth + length(cone->axis - hull.axis));
    }
  }

  /// The same cones, for a space in which the eye is here.
  [[nodiscard]] Sheaf from_eye_at(const Vec3<float>& eye) const {
    const auto move = [&, error = rounding_error * largest(abs(eye))](Cone& cone) {
      cone.origin = cone.origin + eye;
      cone.radius += error;
    };
    Sheaf moved = *this;
    move(moved.hull);
    for (auto& cone : moved.cones) {
      if (cone) move(*cone);
    }
    return moved;
  }

  /// Calls `follow(cone, blocks in it)` once for the hull or, if the blocks part ways, once for each.
  void for_each_bundle(auto follow) const {
    if (members == 0) return;
    const Cone& first = *cones[std::countr_zero(members)];
    // Around a square of four blocks, it is twice as wide as each.
    constexpr float loosest = 4;
    const bool is_snug =
        hull.growth < min(loosest * first.growth, widest_growth) && hull.radius <= loosest * first.radius;
    if (is_snug) return follow(hull, members);
    for_each_bit(members, [&](int block) { follow(*cones[block], 1U << block); });
  }
};

}  // namespace octaray
