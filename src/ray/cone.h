#pragma once

#include <optional>

#include "ray/ray.h"

namespace octaray {

/// Holds a block of rays: at any `t`, each is within `radius_at(t)` of `at(t)`.
struct Cone {
  Vec3<float> origin;
  Vec3<float> axis;
  float radius;
  float growth;

  [[nodiscard]] float radius_at(float t) const { return radius + growth * t; }
  [[nodiscard]] Vec3<float> at(float t) const { return origin + axis * t; }
};

/// Nothing if the rays are idle, or fan out too widely to be worth following together.
inline std::optional<Cone> enclose(std::span<const RayPacket> rays) {
  constexpr float widest_growth = 0.1F;
  while (!rays.empty() && none(rays.front().far > 0.0F)) rays = rays.subspan(1);
  while (!rays.empty() && none(rays.back().far > 0.0F)) rays = rays.first(rays.size() - 1);
  if (rays.empty()) return std::nullopt;

  // The first and last rays are opposite corners of a block of pixels.
  const int first = first_lane(rays.front().far > 0.0F);
  const int last = static_cast<int>(std::bit_width(bits(rays.back().far > 0.0F))) - 1;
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

}  // namespace octaray
