#pragma once

#include <array>
#include <span>

#include "camera/viewpoint.h"
#include "world/scene_flow.h"

namespace octaray {

/// How far what is seen goes across the picture, to the next frame and to the one before.
class MotionVectors {
 public:
  struct Seen {
    Vec3<float> place;  ///< Relative to the eye or, with `no_surface`, the direction of the sky.
    std::uint32_t surface;
    std::uint32_t part;
    std::uint32_t pixel;  ///< For the caller.
    std::array<Vec2<float>, 2> vectors{};
  };

  MotionVectors(PreparedScene& frame, const Vector& eye);

  /// Sets their vectors, and reorders them.
  void measure(std::span<Seen> all) const;

 private:
  struct Camera {
    Camera(const Scene& scene, const Subject& subject, const Vector& eye);
    [[nodiscard]] Vec2<double> place_of(const Vec3<float>& place, bool is_sky) const;

    Viewpoint view;
    Transform to_film;
  };

  Camera now_;
  std::vector<std::pair<Camera, SceneFlow>> neighbours_;
};

}  // namespace octaray
