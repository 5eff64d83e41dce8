#pragma once

#include "camera/viewpoint.h"
#include "image/linear_image.h"

namespace octaray {

/// A scene's `plate`, scaled to cover the picture and thrown onto the scene from the camera.
struct PlateImage {
  PlateImage(const Plate& plate, const Viewpoint& view);

  Vec2<float> uv_per_pixel{};
  LinearImage image;
  Affine<float> to_film;  ///< From the eye's space. See `film_to_scene`.
};

}  // namespace octaray
