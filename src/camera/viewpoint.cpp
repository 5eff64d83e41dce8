#include "camera/viewpoint.h"

#include <cmath>

#include "camera/pose.h"
#include "math/affine.h"

namespace octaray {
namespace {

/// Most subjects leave the corners of their box empty, and fit in this share of the ball around it.
constexpr double filled_share = 0.8;
/// A default camera stands this many times as far away as would just fit the subject.
constexpr double framing_margin = 1.25;
/// A camera that has passed the middle of its subject counts as this share of its size away.
constexpr double least_subject_distance = 0.05;

constexpr double tolerance_in_pixels = 0.1;
/// Any finer, and the tolerance would be lost in rounding.
constexpr float gentlest_rate = 6e-6F;
/// At the eye, the tolerance is that of a point at this share of the subject's distance.
constexpr float nearest_share = 1e-3F;

Bounds<double> with_a_size(const Bounds<double>& bounds) {
  return !bounds.empty() && bounds.size() != Vector{} ? bounds : Bounds<double>::centered(splat(1.0));
}

/// With 0 where rounding has left next to nothing.
Vector without_noise(const Vector& v, double scale) {
  return each(v, [&](double x) { return abs(x) < 1e-14 * scale ? 0 : x; });
}

std::optional<Stance> view_taken(const Camera& camera, const Subject& subject) {
  const bool is_aimed = camera.position || camera.look_at || camera.facing || camera.up || camera.has_pose();
  return !is_aimed && subject.view && (subject.view->is_preferred || subject.empty()) ? subject.view
                                                                                      : std::nullopt;
}

}  // namespace

Viewpoint::Viewpoint(const Scene& scene, const Subject& shown)
    : Viewpoint(scene, with_a_size(shown), pose_of(scene), view_taken(scene.camera, shown)) {}

Viewpoint::Viewpoint(const Scene& scene, const Bounds<double>& subject_bounds,
                     const std::optional<Model::Camera>& pose, const std::optional<Stance>& offered)
    : projection(scene.camera.type),
      size(scene.image.size),
      shift{scene.camera.shift.x * size.x, scene.camera.shift.y * size.x},
      lens(scene.camera, size,
           pose ? pose->fov : offered.and_then([](const Stance& view) { return view.fov; })),
      lens_radius(lens.diameter / 2) {
  const Camera& camera = scene.camera;
  pose ? take_pose(*pose, camera, subject_bounds) : aim(scene, subject_bounds, offered);
  scale = subject_distance;
  focus_distance = camera.focus_distance.value_or(subject_distance);
  pixel_size = 2 * lens.half_height / size.y;
  if (projection == Projection::orthographic) {
    const double spanned = 2 * lens.half_height * subject_distance;
    const bool takes_pose = pose && !camera.has_fov() && !camera.focal_length;
    pixel_size = camera.height.value_or(takes_pose ? pose->height.value_or(spanned) : spanned) / size.y;
  }
  if (projection == Projection::equirectangular) pixel_size = radians(180) / size.y;
}

void Viewpoint::turn_to(const Vector& direction, const Vector& upward) {
  forward = normalize(direction);
  right = normalize(cross(forward, upward));
  up = cross(right, forward);
}

void Viewpoint::take_pose(const Model::Camera& pose, const Camera& camera,
                          const Bounds<double>& subject_bounds) {
  turn_to(pose.direction, pose.up);
  position = pose.position;
  // It stays put as the camera moves, and so do the lamps' default intensities.
  subject = subject_bounds.center();
  subject_distance = min(distance_to_subject(pose, subject_bounds, least_subject_distance),
                         camera.focus_distance.value_or(infinity));
}

void Viewpoint::aim(const Scene& scene, const Bounds<double>& subject_bounds,
                    const std::optional<Stance>& offered) {
  const Camera& camera = scene.camera;
  turn_to(camera.direction(), *camera.upward());
  if (offered) {
    turn_to(offered->direction, offered->up);
    position = offered->position;
    subject = position + forward * offered->distance;
  } else if (camera.position) {
    position = *camera.position;
    subject = position + camera.direction();
  } else {
    subject = camera.look_at.value_or(subject_bounds.center());
    const double radius =
        filled_share * length(subject_bounds.size()) / 2 + length(subject_bounds.center() - subject);
    const double narrower = std::atan(lens.half_height * min(1.0, 1.0 * size.x / size.y));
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
  subject_distance = length(subject - position);
}

double Viewpoint::pixel_size_at(double depth) const {
  return projection == Projection::orthographic ? pixel_size : pixel_size * (setback + depth);
}

Vec2<double> Viewpoint::half_extent_at(double depth) const {
  return {pixel_size_at(depth) * size.x / 2, pixel_size_at(depth) * size.y / 2};
}

Vector Viewpoint::middle_at(double depth) const {
  return forward * depth + (right * shift.x + up * shift.y) * pixel_size_at(depth);
}

Sightline Viewpoint::line_through(Vec2<double> place) const {
  const double x = place.x - size.x / 2.0 + shift.x;
  const double y = size.y / 2.0 - place.y + shift.y;
  Vector origin = forward * -setback;
  Vector direction = forward;
  if (projection == Projection::equirectangular) {
    const double longitude = radians(360 * x / size.x);
    const double latitude = y * pixel_size;
    direction = (forward * std::cos(longitude) + right * std::sin(longitude)) * std::cos(latitude) +
                up * std::sin(latitude);
  } else {
    Vector& moved = projection == Projection::orthographic ? origin : direction;
    moved = moved + (right * x + up * y) * pixel_size;
  }
  return {cast<float>(origin), cast<float>(normalize(direction)), unlimited};
}

double Viewpoint::precise_distance(double depth) const {
  // Rounding then takes a quarter of the tolerance. The picture's farthest corner can be no nearer than it is
  // to the axis.
  const auto [half_width, half_height] = half_extent_at(depth);
  const double pixel = pixel_size_at(depth);
  return max(tolerance_in_pixels / 4 * pixel / gentlest_rate,
             length(half_width + abs(shift.x) * pixel, half_height + abs(shift.y) * pixel));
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

Camera stated_camera(Camera camera, const Viewpoint& view) {
  // Less than this is rounding, and not a roll.
  constexpr double least_tilt = 1e-6;
  const bool is_given = camera.position && camera.turntable == 0;
  if (!is_given) {
    camera.position = without_noise(view.position, view.subject_distance);
    camera.look_at =
        without_noise(view.position + view.forward * view.subject_distance, view.subject_distance);
  }
  camera.look_at = camera.look_at.value_or(Vector{});
  if (!camera.up && (abs(view.right.y) > least_tilt || view.up.y < least_tilt))
    camera.up = without_noise(view.up, 1);
  if (!camera.focal_length && !camera.has_fov()) {
    const double fov = 2 * std::atan(view.lens.half_height) / radians(1);
    if (abs(fov - camera.fov) > least_tilt) camera.fov = std::round(fov * 1e9) / 1e9;
  }
  if (view.projection == Projection::orthographic && !camera.focal_length)
    camera.height = view.pixel_size * view.size.y;
  const Camera usual;
  const auto reset = [&](auto... members) { ((camera.*members = usual.*members), ...); };
  reset(&Camera::turntable, &Camera::facing, &Camera::matrix, &Camera::file, &Camera::track, &Camera::name,
        &Camera::up_axis, &Camera::rotation_order, &Camera::frame_offset, &Camera::fps);
  return camera;
}

}  // namespace octaray
