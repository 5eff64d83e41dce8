#include "camera/lens.h"

#include <algorithm>
#include <cmath>

#include "math/vector.h"

namespace octaray {
namespace {

constexpr double usual_sensor_height = 24;
constexpr double millimetres_per_metre = 1000;

double pixel_pitch_of(const Camera& camera, const Vec2<int>& size) {
  if (camera.sensor_fit == SensorFit::vertical)
    return camera.sensor_height.value_or(usual_sensor_height) / size.y;
  return camera.sensor / (camera.sensor_fit == SensorFit::automatic ? std::max(size.x, size.y) : size.x);
}

}  // namespace

Lens::Lens(const Camera& camera, const Vec2<int>& picture_size, std::optional<double> fov_in_file)
    : pixel_pitch(pixel_pitch_of(camera, picture_size)),
      blades(camera.blades),
      blade_rotation(camera.blade_rotation) {
  const double picture_height = pixel_pitch * picture_size.y;
  const auto half_tangent = [](double fov) { return std::tan(radians(fov / 2)); };
  if (camera.focal_length) {
    half_height = picture_height / 2 / *camera.focal_length;
  } else if (fov_in_file && !camera.has_fov()) {
    half_height =
        half_tangent(*fov_in_file) * (picture_height / camera.sensor_height.value_or(picture_height));
  } else {
    half_height = half_tangent(camera.fov);
  }
  focal_length = picture_height / 2 / half_height;
  diameter = camera.f_stop ? focal_length / millimetres_per_metre / *camera.f_stop : camera.aperture;
}

double Lens::f_number() const { return focal_length / millimetres_per_metre / diameter; }

}  // namespace octaray
