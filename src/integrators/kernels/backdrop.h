#pragma once

#include "integrators/kernels/wave.h"
#include "lights/kernels/lights.h"
#include "world/world.h"

namespace octaray {

/// What stands behind a render: the scene's `plate`, or else its background and environments.
class Backdrop {
 public:
  explicit Backdrop(const World& world)
      : world_(world), plate_(world.frame.plate ? &*world.frame.plate : nullptr) {}

  [[nodiscard]] bool has_plate() const { return plate_ != nullptr; }
  /// `x` and `y` are in pixels from the top left.
  [[nodiscard]] Float3 plate_at(Float x, Float y) const;
  /// Where the camera has the ends of these rays, or for those that are not `on_surface`, their directions.
  [[nodiscard]] Float3 plate_along(const RayPacket& rays, Mask on_surface) const;

  /// Of those chosen, the rays that end on the backdrop rather than on a surface or in the sky's light. With
  /// no `point` they have left the scene.
  [[nodiscard]] Mask is_glimpsed(Float sight, const RayPacket& rays, const Contact* point, Mask chosen) const;
  [[nodiscard]] Mask is_on(Visibility visibility, const Contact& point) const;

  /// Calls `visit(radiance, light group)` for each of its layers.
  void for_each_layer(const Wave& wave, std::size_t packet, const Float3& direction, auto visit) const {
    has_plate() ? visit(wave.plate_colors[packet], 0.0F) : for_each_backdrop(world_.lights, direction, visit);
  }

 private:
  [[nodiscard]] Float3 in_film(const RayPacket& rays, Mask on_surface) const;
  [[nodiscard]] Float3 from_middle(Float right, Float up) const;

  const World& world_;
  const PlateImage* plate_;
};

}  // namespace octaray
