#pragma once

#include "camera/viewpoint.h"
#include "geometry/kernels/cone.h"
#include "sampling/kernels/sampler.h"

namespace octaray {

/// An offset from a pixel's centre, drawn in proportion to the filter. Every sample then has the same
/// weight and belongs to one pixel, which is what makes tiles independent.
Vec2<Float> filter_offset(Filter filter, const Vec2<Float>& u);

/// Makes camera rays. They start in the plane of the eye.
class CameraRays {
 public:
  CameraRays(const Viewpoint& view, const ImageSettings& image);

  /// For a sample of each pixel.
  [[nodiscard]] RayPacket sample(Float x, Float y, const Sampler& sampler) const;
  /// Through a point of the image, in pixels from its top left corner, and through the middle of the lens.
  [[nodiscard]] RayPacket through(Float x, Float y) const;
  /// Holds every sample of a square of pixels.
  [[nodiscard]] Cone around(float left, float top, float side) const;

 private:
  /// Even over the lens's opening, at a radius of 1.
  [[nodiscard]] Float3 sample_opening(const Vec2<Float>& u) const;

  Projection projection_;
  Filter filter_;
  bool jitters_;
  Vec2<float> axis_;  ///< Where it meets the image.
  Vec3<float> right_, up_, forward_;
  float pixel_size_;
  float setback_;
  float lens_radius_;
  float focus_distance_;
  float blades_;
  float first_corner_;  ///< In turns from the right.
};

}  // namespace octaray
