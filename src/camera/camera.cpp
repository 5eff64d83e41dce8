#include "octaray/camera.h"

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

}  // namespace octaray
