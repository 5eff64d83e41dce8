#pragma once

#include "geometry/kernels/ray.h"
#include "lights/light_data.h"

namespace octaray {

/// Places along a ray that are evenly spread in angle as a light sees them, and so as dense as its light is
/// (Kulla and Fajardo, 2012). For a spot they keep to the beam.
class Equiangular {
 public:
  Equiangular(const RayPacket& ray, const LightData<Float>& light)
      : nearest_(dot(light.position - ray.origin, ray.direction)),
        distance_(max(length(light.position - ray.at(nearest_)),
                      max(light.radius, rounding_error * abs(nearest_) + tiny))),
        lit_{0.0F, ray.far} {
    if (const Mask is_spot = equal(light.kind, code_of(LightKind::lamp)) & (light.one_minus_cos < 1.0F);
        any(is_spot))
      keep_to_beam(ray, light, is_spot);
    first_angle_ = atan2(lit_.enter - nearest_, distance_);
    angles_ = atan2(lit_.leave - nearest_, distance_) - first_angle_;
  }

  [[nodiscard]] Float sample(Float u) const {
    const auto [cosine, sine] = unit_circle((first_angle_ + u * angles_) * (0.5F / pi));
    return clamp(nearest_ + distance_ * sine / max(cosine, rounding_error), lit_.enter, lit_.leave);
  }

  [[nodiscard]] Float pdf(Float t) const {
    return select((t >= lit_.enter) & (t <= lit_.leave) & (angles_ > least_angle),
                  distance_ / (angles_ * (square(distance_) + square(t - nearest_))), 0.0F);
  }

 private:
  /// Floats cannot spread places over a smaller one.
  static constexpr float least_angle = 1e-4F;

  void keep_to_beam(const RayPacket& ray, const LightData<Float>& spot, Mask chosen) {
    const Float cosine_squared = square(1.0F - spot.one_minus_cos);
    const Float3 from_apex =
        ray.origin - spot.position + spot.axis * (spot.radius / sqrt(1.0F - cosine_squared));
    const Float heading = dot(ray.direction, spot.axis);
    const Float ahead = dot(from_apex, spot.axis);
    const Float a = square(heading) - cosine_squared;
    const Float b = heading * ahead - cosine_squared * dot(ray.direction, from_apex);
    const Float c = square(ahead) - cosine_squared * length_squared(from_apex);
    const Float middle = -b * finite_reciprocal(a);
    const Float half = sqrt_or_zero(square(b) - a * c) * abs(finite_reciprocal(a));
    // A ray that is steeper than the cone crosses it once. Any other stays in it, or in its mirror image.
    const Mask crosses = a < 0.0F;
    const Float enter = select(crosses, middle - half, select(heading > 0.0F, middle + half, 0.0F));
    const Float leave = select(crosses, middle + half, select(heading > 0.0F, unlimited, middle - half));
    lit_.enter = select(chosen, clamp(enter, 0.0F, ray.far), lit_.enter);
    lit_.leave = select(chosen, clamp(leave, lit_.enter, ray.far), lit_.leave);
  }

  Float nearest_;
  Float distance_;
  Span<Float> lit_;
  Float first_angle_;
  Float angles_;
};

}  // namespace octaray
