#include "octaray/camera.h"

#include "camera/pose.h"
#include "math/vector.h"

namespace octaray {

Vector Camera::direction() const {
  if (!position) return facing.value_or(Vector{0, -0.3, -1});
  if (!look_at && *position == Vector{}) return {0, 0, -1};
  return look_at.value_or(Vector{}) - *position;
}

std::optional<Vector> Camera::upward() const {
  const Vector wanted = up.value_or(Vector{0, 1, 0});
  if (length(cross(direction(), wanted)) > 1e-9 * length(direction()) * length(wanted)) return wanted;
  return up ? std::nullopt : std::optional(Vector{0, 0, -1});
}

bool Camera::matrix_is_affine() const {
  if (!matrix) return true;
  constexpr double rounding = 1e-6;
  const std::array<double, 16>& m = *matrix;
  return abs(m[12]) + abs(m[13]) + abs(m[14]) + abs(m[15] - 1) < rounding;
}

bool Camera::matrix_is_right_handed() const { return !matrix || to_transform(*matrix).determinant() > 0; }

}  // namespace octaray
