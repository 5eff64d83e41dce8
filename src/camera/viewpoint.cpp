#include "camera/viewpoint.h"

#include <cmath>

#include "math/affine.h"

namespace octaray {
namespace {

/// Most subjects leave the corners of their box empty, and fit in this share of the ball around it.
constexpr double filled_share = 0.8;
/// A default camera stands this many times as far away as would just fit the subject.
constexpr double framing_margin = 1.25;

constexpr double tolerance_in_pixels = 0.1;
/// Any finer, and the tolerance would be lost in rounding.
constexpr float gentlest_rate = 6e-6F;
/// At the eye, the tolerance is that of a point at this share of the subject's distance.
constexpr float nearest_share = 1e-3F;

}  // namespace

Viewpoint::Viewpoint(const Scene& scene, const Bounds<double>& subject_bounds)
    : projection(scene.camera.type), size(scene.image.size), lens_radius(scene.camera.aperture / 2) {
  const Camera& camera = scene.camera;
  forward = normalize(camera.direction());
  right = normalize(cross(forward, *camera.upward()));
  up = cross(right, forward);
  const double half_height = std::tan(radians(camera.fov / 2));
  if (camera.position) {
    position = *camera.position;
    subject = position + camera.direction();
  } else {
    const bool has_size = !subject_bounds.empty() && subject_bounds.size() != Vector{};
    const Bounds<double> bounds = has_size ? subject_bounds : Bounds<double>::centered(splat(1.0));
    subject = camera.look_at.value_or(bounds.center());
    const double radius = filled_share * length(bounds.size()) / 2 + length(bounds.center() - subject);
    const double narrower = std::atan(half_height * min(1.0, 1.0 * size.x / size.y));
    position = subject - forward * (framing_margin * radius / std::sin(narrower));
  }
  if (camera.turntable != 0) {
    const Transform upright = aim_y(*camera.upward());
    const Transform turn =
        upright * rotation({0, 360 * (scene.image.frame - 1.0) / camera.turntable, 0}) * inverse(upright);
    position = subject + turn.vector(position - subject);
    for (Vector* axis : {&right, &up, &forward}) *axis = turn.vector(*axis);
  }
  const double distance = length(subject - position);
  focus_distance = camera.focus_distance.value_or(distance);
  pixel_size = 2 * half_height / size.y;
  if (projection == Projection::orthographic)
    pixel_size = camera.height.value_or(2 * half_height * distance) / size.y;
  if (projection == Projection::equirectangular) pixel_size = radians(180) / size.y;
}

MarchLimits Viewpoint::march_limits(const Scene& scene) const {
  const auto scale = static_cast<float>(length(subject - position));
  const bool parallel = projection == Projection::orthographic;
  const float rate = clamp(static_cast<float>(tolerance_in_pixels * pixel_size / (parallel ? scale : 1)),
                           gentlest_rate, MarchLimits::steepest_rate);
  return {scene,
          parallel ? Footprint{rate * scale, gentlest_rate} : Footprint{nearest_share * rate * scale, rate},
          scale};
}

}  // namespace octaray
