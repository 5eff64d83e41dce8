#include "render/view.h"

#include <cmath>

#include "quadric/quadric_set.h"
#include "ray/limits.h"
#include "sdf/compile.h"

namespace octaray {
namespace {

/// Of everything that has an end.
Bounds<double> subject_bounds(const Scene& scene) {
  Bounds<double> bounds;
  SurfaceTable surfaces(scene.objects);
  for (const sdf::FieldCode& field : sdf::compile_fields(scene, {}, 0, surfaces)) {
    bounds.include(field.bounds.finite() ? field.bounds : field.core);
  }
  for (const Object& object : scene.objects) {
    const Transform placement = to_transform(object.placement);
    const auto analytic = quadric::to_analytic(object.form, placement);
    if (analytic && analytic->bounds.finite()) bounds.include(cast<double>(analytic->bounds));
    if (const auto* spheres = std::get_if<object::Spheres>(&object.form)) {
      bounds.include(quadric::particle_bounds(*spheres, placement));
    }
  }
  return bounds.empty() || bounds.size() == Vector{} ? Bounds<double>::centered(splat(1.0)) : bounds;
}

}  // namespace

Viewpoint::Viewpoint(const Scene& scene)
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
    const Bounds<double> bounds = subject_bounds(scene);
    subject = camera.look_at.value_or(bounds.center());
    const double radius = 0.8 * length(bounds.size()) / 2 + length(bounds.center() - subject);
    const double narrower = std::atan(half_height * min(1.0, 1.0 * size.x / size.y));
    position = subject - forward * (1.25 * radius / std::sin(narrower));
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

sdf::MarchLimits Viewpoint::march_limits(const Scene& scene) const {
  const MarchSettings& march = scene.march;
  // A tenth of a pixel, but fine enough for contact shadows in a small preview, and above the rounding error.
  const auto scale = static_cast<float>(length(subject - position));
  const bool parallel = projection == Projection::orthographic;
  const auto share = static_cast<float>(clamp(0.1 * pixel_size / (parallel ? scale : 1), 6e-6, 1e-4));
  const sdf::Growing footprint =
      parallel ? sdf::Growing{share * scale, 6e-6F} : sdf::Growing{1e-3F * share * scale, share};
  return {
      .tolerance =
          march.epsilon ? sdf::Growing{static_cast<float>(*march.epsilon), 3 * rounding_error} : footprint,
      .landing_band = {8 * footprint.base, 8 * footprint.rate},
      .max_distance = static_cast<float>(march.max_distance.value_or(unlimited)),
      .max_steps = static_cast<float>(march.max_steps),
      .scene_scale = scale,
      .prune = march.prune,
      .has_scattered_rays = scene.integrator.type == Method::path || scene.integrator.type == Method::phong};
}

}  // namespace octaray
