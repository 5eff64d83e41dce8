#pragma once

#include "geometry/plan.h"

namespace octaray::copies {

/// Where the copies of a `copies` or a `scatter` object stand.
struct Layout {
  /// Nothing for any other object. A `scatter` looks for its surface among `siblings`. Throws `SceneError`.
  static std::optional<Layout> of(const PlacedObject& placed, std::span<const PlacedObject> siblings,
                                  const PlanContext& context);

  [[nodiscard]] std::size_t size() const { return points->centers.size(); }
  [[nodiscard]] Transform to_scene(std::size_t copy) const;
  [[nodiscard]] Vec3<float> tint_of(std::size_t copy) const {
    return points->colors.empty() ? splat(1.0F) : points->colors[copy];
  }
  /// In the scene, in units a second.
  [[nodiscard]] Vector velocity_of(std::size_t copy) const {
    return points->velocities.empty() ? Vector{}
                                      : points_to_scene.vector(cast<double>(points->velocities[copy]));
  }
  [[nodiscard]] bool is_drawn(std::size_t copy) const {
    return points->scales.empty() || smallest(abs(points->scales[copy])) > 0;
  }

  std::vector<PlacedObject> original;
  std::shared_ptr<const object::Particles> points;
  Transform points_to_scene;
  Transform to_point{};  ///< From the original's space.
  std::uint64_t digest = 0;
};

}  // namespace octaray::copies
