#pragma once

#include <limits>

#include "geometry/geometry.h"
#include "geometry/kernels/ray.h"
#include "geometry/sdf/united_field.h"

namespace octaray::sdf {

/// Rays stop within a tolerance of the surface, and start anew up to another away.
inline double room_for_tolerance(double tolerance) { return 3 * tolerance; }

/// How finely and how far a field is marched from one eye.
struct FieldView {
  /// An endless field is followed this many times as far as the subject, where all its detail is far below a
  /// pixel.
  static constexpr double endless_reach = 1e5;
  /// From this many times as far as the subject, the copies of a repeat may run together.
  static constexpr float distinct_reach = 20;

  /// A seam keeps the field this many tolerances from 0. A ray may step that far past the rim of a cut.
  static constexpr float seam_tolerances = 1.1F;

  FieldView(const UnitedField& field, const Eye& from)
      : limits(field.is_see_through() && !field.whole.has_estimates ? from.limits.finest() : from.limits),
        eye(from.position),
        max_distance(limits.max_distance),
        patches(limits.patch_settings()),
        eye_error_(max(0.5F * rounding_error * largest(abs(eye)), least_in_doubles * zoomed_size(field))),
        distinct_tolerance_(limits.tolerance.at(distinct_reach * limits.scene_scale)) {
    // The tree's own bounds leave room for the coarsest eye, and each step across that room costs.
    const Bounds<double>& ending = field.bounds.finite() ? field.bounds : field.core;
    const double farthest = (ending.empty() ? 0 : length(ending.reach())) + length(eye);
    bounds = cast<float>(field.bounds.grown(
        field.slack * room_for_tolerance(error(field.whole) + limits.tolerance.at(farthest))));
    longest_ray = min(max_distance, 2 * (length(bounds.reach()) + length(eye)));
    if (max_distance < unlimited || field.bounds.finite()) return;
    const double core_reach = field.core.empty() ? 0 : length(field.core.reach()) + length(eye);
    longest_ray = max_distance = static_cast<float>(
        min(endless_reach * max(limits.scene_scale, zoomed_size(field)) + 2 * core_reach, double{unlimited}));
    // Rays would land on a plateau where the tolerance has grown to its height.
    const float before_plateau = (field.plateau / 2 - limits.tolerance.base) / limits.tolerance.rate;
    longest_ray = max_distance = min(max_distance, max(before_plateau, distinct_reach * limits.scene_scale));
  }

  /// Along the longest axis, which is cheaper than the distance and near enough.
  [[nodiscard]] Float from_eye(const Float3& p) const { return largest(abs(p - eye)); }
  [[nodiscard]] float error(const Program& program) const { return max(program.error, eye_error_); }

  [[nodiscard]] Float tolerance(Float from_eye, const Program& program) const {
    Float wanted = limits.tolerance.at(from_eye);
    if (program.coarsest_tolerance < vast)
      wanted = max(min(wanted, program.coarsest_tolerance), wanted - distinct_tolerance_);
    return max(wanted, eye_error_);
  }
  [[nodiscard]] Float seam_room(const Float3& p) const {
    return seam_tolerances * max(limits.tolerance.at(from_eye(p)), eye_error_);
  }

  MarchLimits limits;
  Vec3<float> eye;
  float max_distance;
  PatchSettings patches;
  float longest_ray;  ///< Of those that matter.
  Bounds<float> bounds;

 private:
  /// As a share of the size of the coordinates. With less, a ray could slip between the doubles that are on a
  /// fractal's dust.
  static constexpr float least_in_doubles = 0.25 * std::numeric_limits<double>::epsilon();

  static float zoomed_size(const UnitedField& field) {
    return field.whole.in_doubles ? static_cast<float>(field.coordinate_size) : 0;
  }

  float eye_error_;
  float distinct_tolerance_;
};

}  // namespace octaray::sdf
