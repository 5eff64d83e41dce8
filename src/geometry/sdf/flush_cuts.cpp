#include "geometry/sdf/flush_cuts.h"

namespace octaray::sdf {
namespace {

/// Each cutter looks at each of them. The marcher still sees through the cuts in a larger body.
constexpr std::size_t most_parts = 64;
/// Shares of the cutter's size: an end that falls short by the first is flush, and all get the second to
/// spare.
constexpr double flush_share = 1e-9;
constexpr double spare_share = 0.25;

}  // namespace

void cut_through(Primitive& cutter, const Transform& to_frame, double scale, double reach,
                 std::span<const PartBox> body) {
  if (cutter.is_prism_along == Vec3<bool>{} || body.empty() || body.size() > most_parts) return;
  const Transform to_cutter = inverse(to_frame * cutter.frame);
  Bounds<double> solid;
  for (const PartBox& part : body)
    solid.include(transformed(to_cutter * part.to_frame, part.bounds).grown(part.margin / scale));
  const double size = largest(cutter.bounds.size());
  const double wanted = 2 * reach / scale + spare_share * size;
  const Vector below = solid.low - cutter.bounds.low;
  const Vector above = cutter.bounds.high - solid.high;
  for (int axis = 0; axis < 3; ++axis) {
    if (!component(cutter.is_prism_along, axis)) continue;
    for (const auto& [spare, sign] : {std::pair(component(below, axis), -1), {component(above, axis), 1}}) {
      if (spare > -flush_share * size && spare < wanted) lengthen(cutter, axis, sign * (wanted - spare));
    }
  }
}

}  // namespace octaray::sdf
