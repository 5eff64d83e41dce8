#pragma once

#include "camera/viewpoint.h"
#include "world/prepared_scene.h"

namespace octaray {

/// A camera may stand next to a fractal and look at a point far behind its surface. The view's scale is then
/// the distance to that surface, and not to `look_at`.
inline Viewpoint zoomed(Viewpoint view, const PreparedScene& prepared) {
  // The usual tolerances serve what is this many times nearer than the subject.
  constexpr double usual_depth_range = 100;
  const Scene& scene = prepared.scene;
  if (view.projection == Projection::orthographic || scene.camera.section || scene.march.min_distance > 0)
    return view;
  const double distance = prepared.objects.zoomed_distance(view.position);
  if (usual_depth_range * distance < view.scale) view.scale = distance;
  return view;
}

}  // namespace octaray
