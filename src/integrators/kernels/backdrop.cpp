#include "integrators/kernels/backdrop.h"

#include "camera/film_space.h"
#include "materials/kernels/image_texture.h"

namespace octaray {

Float3 Backdrop::from_middle(Float right, Float up) const {
  return read_image(plate_->image, 0.5F + right * plate_->uv_per_pixel.x, 0.5F - up * plate_->uv_per_pixel.y,
                    {WrapMode::clamp, WrapMode::clamp});
}

Float3 Backdrop::plate_at(Float x, Float y) const {
  const Vec2<int>& size = world_.view.size;
  return from_middle(x - 0.5F * static_cast<float>(size.x), 0.5F * static_cast<float>(size.y) - y);
}

Float3 Backdrop::in_film(const RayPacket& rays, Mask on_surface) const {
  // A parallel view has no place for a direction, so its sky hangs about as far off as its subject.
  if (world_.view.projection == Projection::orthographic)
    return plate_->to_film.point(
        rays.at(select(on_surface, rays.far, static_cast<float>(world_.view.subject_distance))));
  return select(on_surface, plate_->to_film.point(rays.at(rays.far)), plate_->to_film.vector(rays.direction));
}

Float3 Backdrop::plate_along(const RayPacket& rays, Mask on_surface) const {
  // All that is beyond an edge mirrors the picture once.
  const auto folded = [](Float place, int size) {
    const float edge = 0.5F * static_cast<float>(size);
    return select(abs(place) > edge, square(edge) / place, place);
  };
  const auto [right, up] = place_in_picture(world_.view, in_film(rays, on_surface));
  return from_middle(folded(right, world_.view.size.x), folded(up, world_.view.size.y));
}

Mask Backdrop::is_on(Visibility visibility, const Contact& point) const {
  Mask is_so(false);
  for_each_distinct(point.surface, point.found(), [&](std::uint32_t surface, Mask same) {
    if (world_.surfaces[surface].visibility == visibility) is_so = is_so | same;
  });
  return is_so;
}

Mask Backdrop::is_glimpsed(Float sight, const RayPacket& rays, const Contact* point, Mask chosen) const {
  chosen = chosen & (sight >= (has_plate() ? sight::mirrored : sight::through_glass));
  if (none(chosen)) return chosen;
  if (point != nullptr)
    chosen = chosen & (is_on(Visibility::shadow_catcher, *point) | is_on(Visibility::holdout, *point));
  if (!has_plate()) {
    // What comes back out of glass is a reflection.
    const Mask goes_on = Mask(world_.view.projection == Projection::equirectangular) |
                         (dot(rays.direction, cast<float>(world_.view.forward)) > 0.0F);
    return chosen & goes_on & Mask(point != nullptr || world_.scene.image.transparent);
  }
  const Float3 p = in_film(rays, Mask(point != nullptr));
  if (world_.view.projection == Projection::perspective) chosen = chosen & (p.z > 0.0F);
  if (point != nullptr || world_.lights.environments.empty()) return chosen;
  // Out of view, an environment knows better than a mirrored plate.
  const auto [right, up] = place_in_picture(world_.view, p);
  return chosen & (2.0F * abs(right) < static_cast<float>(world_.view.size.x)) &
         (2.0F * abs(up) < static_cast<float>(world_.view.size.y));
}

}  // namespace octaray
