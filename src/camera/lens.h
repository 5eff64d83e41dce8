#pragma once

#include <optional>

#include "octaray/camera.h"

namespace octaray {

/// A camera's optics, whichever keys they were given by.
struct Lens {
  /// `fov_in_file` is vertical, in degrees, and counts unless the camera states its own.
  Lens(const Camera& camera, const Vec2<int>& picture_size, std::optional<double> fov_in_file);

  /// The focal length over the diameter, which is infinite for a pinhole.
  [[nodiscard]] double f_number() const;

  double pixel_pitch;       ///< The side of a pixel on the sensor, in millimetres.
  double focal_length = 0;  ///< In millimetres.
  double half_height = 0;   ///< Of the view, at unit distance.
  double diameter = 0;      ///< In the scene's units, which are taken for metres.
  int blades;
  double blade_rotation;  ///< In degrees.
};

}  // namespace octaray
