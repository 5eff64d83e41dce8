#include "geometry/sdf/zoom.h"

#include <fmt/format.h>

#include <array>
#include <limits>

#include "octaray/error.h"

namespace octaray::sdf {
namespace {

// These are shares of the size of a field's coordinates.

/// An eye that is nearer the surface than this is in a zoom.
constexpr double close_share = 0.0025;
/// A view from this far is within the limit through any lens. The field's value alone cannot show that one is
/// nearer, since it may understate the distance many times over.
constexpr double surely_sharp_share = 4e-12;
/// An eye that is nearer than this cannot be told from one on the surface.
constexpr double touching_share = 4 * std::numeric_limits<double>::epsilon();
/// The finest tolerance that floats can keep.
constexpr double finest_in_floats = 2 * std::numeric_limits<float>::epsilon();
/// With a finer tolerance, neighbouring pixels would look at the same doubles.
constexpr double finest_in_doubles = 1.5e-17;

/// What the camera sees is about this many times as far away as the field's value says.
constexpr double distance_over_gap = 4;
/// Rays are floats, which must hold the square of any length that shows.
constexpr double least_viewing_distance = 1e-15;

}  // namespace

bool is_zoomable(const Kernel& kernel) {
  return std::visit(
      []<class K>(const K& /*kernel*/) {
        return Fractal<K> || std::is_same_v<K, Menger> || std::is_same_v<K, GlslField>;
      },
      kernel);
}

Zoom::Zoom(const FieldObject& object, const Vector& eye, SampleField sample) {
  const auto value_at_eye = [&](const UnitedField& field) {
    return sample(field, std::array{Vec3<float>{}})[0].value;
  };
  const UnitedField in_floats({&object, 1}, eye);
  coordinate_size_ = in_floats.coordinate_size;
  gap_ = value_at_eye(in_floats);
  if (abs(gap_) < close_share * coordinate_size_)
    gap_ = value_at_eye(UnitedField({&object, 1}, eye, /*has_rays_inside=*/false, /*in_doubles=*/true));
}

double Zoom::distance_if_close() const {
  const bool is_close = gap_ > touching_share * coordinate_size_ && gap_ < close_share * coordinate_size_;
  return is_close ? max(distance_over_gap * gap_, surely_sharp_share * coordinate_size_) : infinity;
}

/// A `look_at` that is nearer than any surface only gives a direction.
double Zoom::viewing_distance(const MarchLimits& limits) const {
  return max(abs(gap_), double{limits.scene_scale});
}

bool Zoom::needs_doubles(const MarchLimits& limits) const {
  return limits.tolerance.at(viewing_distance(limits)) < finest_in_floats * coordinate_size_;
}

void Zoom::refuse_past_limit(const MarchLimits& limits, const Location& location) const {
  const double distance = viewing_distance(limits);
  const double tolerance = limits.usual_tolerance().at(distance);
  const double finest = finest_in_doubles * coordinate_size_;
  if (tolerance < finest) {
    throw SceneError(location,
                     fmt::format("the camera zooms in on this shape too far for a sharp picture: widen the "
                                 "view, or move it back, by a factor of {:.2g} or more",
                                 finest / tolerance));
  }
  if (distance < least_viewing_distance) {
    throw SceneError(location, fmt::format("the camera is {:.2g} from this shape, and the least is {}: scale "
                                           "up the whole scene",
                                           distance, least_viewing_distance));
  }
}

}  // namespace octaray::sdf
