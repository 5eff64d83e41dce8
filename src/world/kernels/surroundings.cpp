#include "world/kernels/surroundings.h"

#include "materials/kernels/shading_frames.h"

namespace octaray {
namespace {

/// A filter grows no more at a flatter graze.
constexpr float least_filtered_cosine = 1.0F / 32;
/// A neighbour is at least so many times as far as its place is uncertain.
constexpr float least_step_errors = 32;
constexpr float least_step_clearances = 2;
/// Of an object along one axis, over that along another.
constexpr float most_stretch = 100;

}  // namespace

SurroundingsFinder::SurroundingsFinder(const World& world, GeometryTracer& geometry)
    : materials_(world.materials), geometry_(geometry), eye_(cast<float>(world.view.position)) {
  const Viewpoint& view = world.view;
  const double share = 1 / std::sqrt(world.scene.image.samples);
  footprint_ = {static_cast<float>(share * view.pixel_size_at(0)),
                static_cast<float>(share * (view.pixel_size_at(1) - view.pixel_size_at(0)))};
  if (view.projection == Projection::perspective) view_axis_ = cast<float>(view.forward);
  for (std::uint32_t surface = 0; surface < world.surfaces.size() && materials_.has().neighbours; ++surface)
    looks_around_.push_back(materials_[surface].data->looks_around() ? 1 : 0);
}

Float SurroundingsFinder::footprint_at(const Float3& place) const {
  const Float distance = length(place);
  if (!view_axis_) return footprint_.at(distance);
  // Pixels span smaller angles off the axis. What is far out of view counts as at its rim.
  constexpr float least_in_view = 0.25F;
  return footprint_.at(max(square(dot(place, *view_axis_)) / (distance + tiny), least_in_view * distance));
}

void SurroundingsFinder::complete(const Description& description) {
  const std::size_t packets = description.rays.size();
  hits_.assign(looks_around_.empty() ? 0 : packets, {no_instance, 0U});
  for (std::size_t i = 0; i < packets; ++i) {
    SurfacePoint& point = description.points[i];
    if (none(point.found())) continue;
    const RayPacket& ray = description.rays[i];
    const Float3 place = ray.at(distance_to_surface(ray, point));
    const Float width = footprint_at(place);
    const Float pattern_reach = largest(abs(point.texture.position)) / max(point.texture.width, tiny);
    point.texture.width =
        point.texture.width * width / max(abs(dot(point.normal, ray.direction)), least_filtered_cosine);
    point.around.altitude = place.y + eye_.y;
    point.around.smooth_normal = point.texture.shading_normal;
    if (looks_around_.empty()) continue;

    point.around.step =
        max(max(width, least_step_clearances * point.clearance),
            least_step_errors * position_error(ray, ray.far, select(point.found(), pattern_reach, 0.0F)));
    point.around.curvature = 0.0F;
    Mask looks = description.wants_mix ? point.mix.weights[0] + point.mix.weights[1] > 0.0F : Mask(false);
    for_each_distinct(point.surface, point.found(), [&](std::uint32_t surface, Mask same) {
      if (looks_around_[surface] != 0) looks = looks | same;
    });
    copy_lanes(looks & point.found(), description.hits[i], hits_[i]);
  }
  if (looks_around_.empty()) return;
  find_neighbours(description, 0);
  find_neighbours(description, 1);
  for (std::size_t i = 0; i < packets; ++i) {
    if (any(hits_[i].found()))
      tilt_shading_normal(materials_, description.rays[i], description.wants_mix, description.points[i]);
  }
}

/// Describes the same hits as if their rays had come straight down a step aside.
void SurroundingsFinder::find_neighbours(const Description& description, std::size_t which) {
  const std::size_t packets = description.rays.size();
  const auto heading_at = [which](const SurfacePoint& point) {
    return which == 0 ? point.texture.tangent : cross(point.normal, point.texture.tangent);
  };
  const std::span<RayPacket> rays = room_for(packets, rays_);
  for (std::size_t i = 0; i < packets; ++i) {
    if (none(hits_[i].found())) continue;
    const SurfacePoint& point = description.points[i];
    const RayPacket& ray = description.rays[i];
    const Float3 normal = facing_normal(ray, point);
    rays[i] = {ray.at(distance_to_surface(ray, point)) + (heading_at(point) + normal) * point.around.step,
               -normal, point.around.step, ray.time};
  }
  const Description beside{rays, hits_, room_for(packets, points_), description.wants_mix,
                           description.is_textured};
  beside.clear();
  geometry_.describe(beside);
  for (std::size_t i = 0; i < packets; ++i) {
    if (none(hits_[i].found())) continue;
    SurfacePoint& point = description.points[i];
    const SurfacePoint& other = points_[i];
    Surroundings::Neighbour& neighbour =
        point.around.neighbours[which] = {point.texture.position, point.texture.normal, point.texture.uv,
                                          point.around.altitude, point.mix.orbit};
    // Where the step has led to another object, whose space is its own, it says nothing of this point.
    const Mask is_alike = other.found() & (length(other.texture.position - point.texture.position) <
                                           most_stretch * point.around.step * other.texture.width);
    const Float turned = other.texture.uv.x - round(other.texture.uv.x - point.texture.uv.x);
    copy_lanes(is_alike,
               {other.texture.position,
                other.texture.normal,
                {turned, other.texture.uv.y},
                point.around.altitude + heading_at(point).y * point.around.step,
                other.mix.orbit},
               neighbour);
    const Float bend = dot(other.texture.shading_normal - point.around.smooth_normal, heading_at(point)) /
                       (2.0F * point.around.step);
    point.around.curvature = point.around.curvature + select(other.found() & is_finite(bend), bend, 0.0F);
  }
}

}  // namespace octaray
