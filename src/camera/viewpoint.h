#pragma once

#include "camera/lens.h"
#include "geometry/march_limits.h"
#include "geometry/sightline.h"
#include "geometry/subject.h"
#include "math/bounds.h"
#include "octaray/scene.h"

namespace octaray {

/// The camera with every default filled in. The eye is the origin of the space that rays are traced in. That
/// is where the camera stands, unless it is so far from what it sees that floats would be coarse there.
struct Viewpoint {
  /// At the scene's frame and subframe. A camera that has no place of its own shows `shown`.
  Viewpoint(const Scene& scene, const Subject& shown);

  [[nodiscard]] MarchLimits march_limits(const Scene& scene) const;
  [[nodiscard]] Vector camera_position() const { return position - forward * setback; }
  /// These take a depth beyond the eye.
  [[nodiscard]] double pixel_size_at(double depth) const;
  [[nodiscard]] Vec2<double> half_extent_at(double depth) const;
  /// From the eye to the middle of the picture, which a shift takes off the axis.
  [[nodiscard]] Vector middle_at(double depth) const;
  /// From the camera, relative to the eye, through a place in pixels from the top left.
  [[nodiscard]] Sightline line_through(Vec2<double> place) const;
  /// How far from the eye something at this depth may be, and still be exact to a small part of a pixel.
  [[nodiscard]] double precise_distance(double depth) const;

  [[nodiscard]] Viewpoint with_camera_back(double distance) const;
  [[nodiscard]] Viewpoint with_eye_ahead(double distance) const;

  Projection projection;
  Vec2<int> size;
  Vector position{};  ///< Of the eye.
  Vector subject{};
  double subject_distance = 0;  ///< From the camera that the scene states.
  double scale = 0;             ///< About the distance from the eye to what is seen.
  double setback = 0;           ///< How far behind the eye the camera stands.
  double eye_depth = 0;         ///< How far before the stated camera the eye is.
  Vector right{}, up{}, forward{};
  /// The height of a pixel: at unit distance, or in an orthographic view at any, or as an angle.
  double pixel_size = 0;
  Vec2<double> shift{};  ///< From the axis to the middle of the picture, right and up, in pixels.
  Lens lens;
  double lens_radius;
  double focus_distance = 0;

 private:
  /// `pose` is there if a matrix or a file gives one, and `offered` if the camera takes the subject's view.
  Viewpoint(const Scene& scene, const Bounds<double>& subject_bounds,
            const std::optional<Model::Camera>& pose, const std::optional<Stance>& offered);

  void turn_to(const Vector& direction, const Vector& upward);
  /// Each sets the position, the axes, the subject and its distance.
  void aim(const Scene& scene, const Bounds<double>& subject_bounds, const std::optional<Stance>& offered);
  void take_pose(const Model::Camera& pose, const Camera& camera, const Bounds<double>& subject_bounds);
};

/// The camera that gives the same view from keys that are all stated, and that stands still.
Camera stated_camera(Camera camera, const Viewpoint& view);

}  // namespace octaray
