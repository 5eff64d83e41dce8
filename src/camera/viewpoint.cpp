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
        upright * rotation({0, 360 * (scene.image.frame + scene.subframe - 1) / camera.turntable, 0}) *
        inverse(upright);
    position = subject + turn.vector(position - subject);
    for (Vector* axis : {&right, &up, &forward}) *axis = turn.vector(*axis);
  }
  const double distance = scale = subject_distance = length(subject - position);
  focus_distance = camera.focus_distance.value_or(distance);
  pixel_size = 2 * half_height / size.y;
  if (projection == Projection::orthographic)
    pixel_size = camera.height.value_or(2 * half_height * distance) / size.y;
  if (projection == Projection::equirectangular) pixel_size = radians(180) / size.y;
}

double Viewpoint::pixel_size_at(double depth) const {
  return projection == Projection::orthographic ? pixel_size : pixel_size * (setback + depth);
}

Vec2<double> Viewpoint::half_extent_at(double depth) const {
  return {pixel_size_at(depth) * size.x / 2, pixel_size_at(depth) * size.y / 2};
}

double Viewpoint::precise_distance(double depth) const {
  // Rounding then takes a quarter of the tolerance. The sides of the picture are no nearer than they are
  // wide.
  const auto [half_width, half_height] = half_extent_at(depth);
  return max(tolerance_in_pixels / 4 * pixel_size_at(depth) / gentlest_rate, length(half_width, half_height));
}

Viewpoint Viewpoint::with_camera_back(double distance) const {
  Viewpoint moved = *this;
  moved.position = position - forward * distance;
  moved.eye_depth -= distance;
  moved.scale += distance;
  moved.focus_distance += distance;
  return moved;
}

Viewpoint Viewpoint::with_eye_ahead(double distance) const {
  Viewpoint moved = *this;
  moved.position = position + forward * distance;
  moved.eye_depth += distance;
  moved.setback += distance;
  moved.scale = moved.precise_distance(0);
  return moved;
}

MarchLimits Viewpoint::march_limits(const Scene& scene) const {
  const auto rate_for = [](double pixel_angle) {
    return clamp(static_cast<float>(tolerance_in_pixels * pixel_angle), gentlest_rate,
                 MarchLimits::steepest_rate);
  };
  const auto reach = static_cast<float>(scale);
  if (pixel_size_at(0) > 0)
    return {scene, {rate_for(pixel_size_at(0) / scale) * reach, gentlest_rate}, reach};
  return {scene, {nearest_share * rate_for(pixel_size) * reach, rate_for(pixel_size)}, reach};
}

}  // namespace octaray
