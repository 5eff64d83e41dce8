#pragma once

#include "geometry/sdf/united_field.h"

/// Which views of a field need doubles, and which are beyond them too.
namespace octaray::sdf {

/// Whether it has detail at any scale, as a fractal or GLSL may.
bool is_zoomable(const Kernel& kernel);

/// A field as an eye finds it.
class Zoom {
 public:
  Zoom(const FieldObject& object, const Vector& eye, SampleField sample);

  /// About how far away the surface is, if the eye is so near that the view is a zoom; otherwise infinite.
  [[nodiscard]] double distance_if_close() const;
  [[nodiscard]] bool needs_doubles(const MarchLimits& limits) const;
  /// Throws `SceneError` if not even doubles would give a sharp picture.
  void refuse_past_limit(const MarchLimits& limits, const Location& location) const;

 private:
  [[nodiscard]] double viewing_distance(const MarchLimits& limits) const;

  double coordinate_size_;
  double gap_;  ///< The field's value.
};

}  // namespace octaray::sdf
