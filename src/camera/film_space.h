#pragma once

#include <cmath>

#include "camera/viewpoint.h"
#include "math/affine.h"

namespace octaray {

/// To the scene, from the space in which a camera looks along Z and its picture is measured in pixels, right
/// and up from the middle. A panorama's has no scale.
inline Transform film_to_scene(const Viewpoint& view) {
  const double scale = view.projection == Projection::equirectangular ? 1 : view.pixel_size;
  const Vector shift = (view.right * view.shift.x + view.up * view.shift.y) * scale;
  const bool is_parallel = view.projection == Projection::orthographic;
  return translation(view.camera_position() + (is_parallel ? shift : Vector{})) *
         from_columns(view.right * scale, view.up * scale, view.forward + (is_parallel ? Vector{} : shift));
}

/// Where a point of that space is in the picture. In perspective it must be ahead.
template <class F>
Vec2<F> place_in_picture(const Viewpoint& view, const Vec3<F>& p) {
  using std::atan2;
  if (view.projection == Projection::orthographic) return {p.x, p.y};
  if (view.projection == Projection::perspective) return {p.x / p.z, p.y / p.z};
  return {atan2(p.x, p.z) * static_cast<float>(view.size.x / (2 * pi)),
          atan2(p.y, length(p.x, p.z)) * static_cast<float>(view.size.y / pi)};
}

}  // namespace octaray
