#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "geometry/sdf/program.h"

/// Where a field's surface can be, and how fast the field can change, through each operator.
namespace octaray::sdf {

struct Extent {
  Bounds<double> bounds{};
  /// Outside `bounds`, the distance to them is at most this times the field.
  double slack = 1;
  double lipschitz = 0;
  double volume = 0;  ///< Roughly, and with what is cut away. Of a repeat it is that of one copy.

  /// Holds every point where the field is below `level`.
  [[nodiscard]] Bounds<double> below(double level) const { return bounds.grown(level * slack); }
  [[nodiscard]] Extent lowered_by(double amount) const { return {below(amount), slack, lipschitz, volume}; }
};

Extent united(const Extent& a, const Extent& b);
Extent intersected(const Extent& a, const Extent& b);

/// A kernel that measures points from near the anchor, so that floats stay precise however far that is from
/// the shape's own origin.
template <class K>
struct Recentered {
  K kernel;
  Vector origin;           ///< In the shape's space.
  Vector inner_origin{};   ///< What a warp measures its images from.
  double inner_reach = 0;  ///< How far from there the anchor's image is.
};

/// Takes the anchor, in the shape's space.
template <class K>
using Recenter = std::function<Recentered<K>(const Vector& anchor)>;

/// A warp, how much it can stretch space, and the extent of the result.
template <class Warp>
struct Warped {
  Recenter<Warp> about;
  Extent extent;
  double stretch = 1;
  double least_room = vast;  ///< The least value that the field has where a repeat's cells meet.
};

Warped<Mirror> mirrored(const Extent& shape, std::string_view axes);
Warped<Elongate> elongated(const Extent& shape, const Vector& by);
/// The field stays exact up to `reach`. Nothing if the shape is endless across the axis.
std::optional<Warped<Swirl>> swirled(const Extent& shape, bool bends, double degrees_per_length,
                                     double reach);

/// How many interleaved lattices each axis needs for the field to be exact up to `reach`. It is infinite
/// if an endless shape is repeated endlessly along the same axis.
Vector lattices_needed(const Extent& shape, const Vector& spacing, const Vec3<int>& count, double reach);

/// The lattice of every `stride`-th copy, starting from copy `phase`. A count of 0 is endless.
Warped<Lattice> repeated(const Extent& shape, const Vector& spacing, const Vec3<int>& count,
                         const Vec3<int>& stride, const Vec3<int>& phase);

}  // namespace octaray::sdf
