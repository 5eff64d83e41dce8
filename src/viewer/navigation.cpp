#include "viewer/navigation.h"

#include <cmath>

#include "math/vector.h"

namespace octaray::viewer {
namespace {

/// The view stops this many radians short of straight up or down, where it would have no left and right.
constexpr double least_angle_to_pole = 0.01;
/// What is farther than this many times `look_at`, as a horizon is, counts as that far.
constexpr double farthest_target = 16;
/// `look_at` stays within this factor of the surface that the camera goes towards, so that an orbit is about
/// what is seen.
constexpr double loosest_pivot = 2;
/// As a share of the coordinates. Doubles could not tell a nearer `look_at` from the camera.
constexpr double least_distance = 1e-14;
/// From much farther, the camera's coordinates would be more than a scene may have.
constexpr double greatest_distance = 1e10;
/// A step of more than this share of the clearance could end beyond the surface.
constexpr double longest_step = 0.5;
/// In distances to `look_at`. A camera that grazes a wall still gets on.
constexpr double least_clearance = 0.02;

/// To the decimal place that is about a hundred thousandth of `scale`, so that copied numbers are short.
double rounded(double x, double scale) {
  const double factor = std::pow(10.0, std::max(0.0, std::ceil(5 - std::log10(scale))));
  return std::round(x * factor) / factor + 0.0;
}

}  // namespace

Pose::Pose(const Camera& stated)
    : position(*stated.position),
      look_at(*stated.look_at),
      up(normalize(*stated.upward())),
      height(stated.type == Projection::orthographic ? stated.height : std::nullopt) {}

Camera Pose::applied_to(Camera camera) const {
  const double scale = std::min(distance(), height.value_or(distance()));
  const double nearing = distance() / length(camera.direction());
  if (camera.focus_distance) camera.focus_distance = rounded(*camera.focus_distance * nearing, scale);
  camera.aperture = rounded(camera.aperture * nearing, scale);
  const auto shortened = [&](const Vector& v) {
    return each(v, [&](double x) { return rounded(x, scale); });
  };
  camera.position = shortened(position);
  camera.look_at = shortened(look_at);
  camera.up = up == Vector{0, 1, 0} ? std::nullopt : std::optional(up);
  if (height && camera.height) camera.height = rounded(*height, scale);
  return camera;
}

Camera Focusing::applied_to(Camera stated) const {
  const double subject = length(stated.direction());
  if (const double depth =
          dot(point.value_or(*stated.position) - *stated.position, stated.direction()) / subject;
      depth > 0)
    stated.focus_distance = rounded(depth, depth);
  if (aperture && stated.type != Projection::equirectangular) {
    const double focus = stated.focus_distance.value_or(subject);
    stated.f_stop.reset();
    stated.aperture = rounded(*aperture * focus, focus);
  }
  return stated;
}

double Pose::distance() const { return length(look_at - position); }
Vector Pose::forward() const { return normalize(look_at - position); }
Vector Pose::right() const { return normalize(cross(forward(), up)); }

Vector Pose::turned_view(Vec2<double> angles) const {
  const double from_pole = clamp(std::acos(clamp(dot(forward(), up), -1.0, 1.0)) + angles.y,
                                 least_angle_to_pole, pi - least_angle_to_pole);
  const Vector level = cross(up, right()) * std::cos(angles.x) + right() * std::sin(angles.x);
  return (level * std::sin(from_pole) + up * std::cos(from_pole)) * distance();
}

void Pose::orbit(Vec2<double> angles) { position = look_at - turned_view(angles); }
void Pose::turn(Vec2<double> angles) { look_at = position + turned_view(angles); }

/// An orthographic ray may start behind the camera.
double Pose::distance_along(const Pick& ray) const {
  const double start = dot(position - ray.origin, ray.direction);
  return min(ray.distance.value_or(start + distance()), start + farthest_target * distance());
}

void Pose::pan(const Pick& from, const Pick& to) {
  const Vector held = from.direction * distance_along(from);
  const double along = dot(to.direction, forward());
  // A panorama has rays that never reach that depth.
  const double reach = along > least_angle_to_pole ? dot(held, forward()) / along : length(held);
  const Vector shift = from.origin - to.origin + held - to.direction * reach;
  position = position + shift;
  look_at = look_at + shift;
}

void Pose::follow_surface(const Pick& ray) {
  if (!ray.distance) return;
  const double way = length(ray.origin - position + ray.direction * distance_along(ray));
  const double kept = clamp(distance(), way / loosest_pivot, way * loosest_pivot);
  look_at = position + forward() * max(kept, least_distance * length(position));
}

void Pose::zoom(const Pick& towards, double share) {
  share = max(share, least_distance * length(position) / distance());
  share = min(share, max(1.0, greatest_distance / height.value_or(distance())));
  const Vector view = look_at - position;
  Vector to_target = towards.origin - position + towards.direction * distance_along(towards);
  if (height) {
    *height *= share;
    to_target = to_target - forward() * dot(to_target, forward());
  }
  position = position + to_target * (1 - share);
  look_at = position + view * (height ? 1 : share);
  if (!height) follow_surface(towards);
}

void Pose::fly(const Vector& steps, std::optional<double> clearance, const Pick& ahead) {
  const Vector way = right() * steps.x + up * steps.y + forward() * steps.z;
  const double unit = clamp(clearance.value_or(distance()), least_clearance * distance(), distance());
  const Vector shift = way * (unit * min(1.0, longest_step / length(way)));
  position = position + shift;
  look_at = look_at + shift;
  follow_surface(ahead);
}

}  // namespace octaray::viewer
