#include "geometry/sdf/kernels/follow_parts.h"

#include "geometry/sdf/kernels/surface_mixer.h"
#include "motion/kernels/transform_at.h"
#include "simd/dual.h"
#include "simd/lists.h"

namespace octaray::sdf {
namespace {

/// Keeps the points of the warps that an instruction is in.
template <class F>
void pass_through(const Node& node, std::vector<Vec3<F>>& frames) {
  if (node.role == Role::leave) frames.pop_back();
  std::visit(
      [&]<class K>(const K& kernel) {
        if constexpr (role_of<K> == Role::enter)
          frames.push_back(kernel.warp.map(node.to_local.point(frames.back())));
      },
      node.kernel);
}

/// A step of Newton's method towards where a primitive's own space has this point.
Float3 step_towards(const Float3& wanted, const Vec3<Dual>& found) {
  const Affine<Float> jacobian{found.x.gradient, found.y.gradient, found.z.gradient, {}};
  const Float3 step = solved(jacobian, wanted - Float3{found.x.value, found.y.value, found.z.value});
  // Along an elongation, all points are one.
  return select(is_finite(sum(step)), step, splat<Float>(0.0F));
}

}  // namespace

void follow_parts(const FieldCode& now, const FieldCode& then, std::span<const Vec3<float>> points,
                  std::span<Vec3<float>> moved) {
  SurfaceMixer mixer(now.depth);
  std::vector<Float3> frames_now;
  std::vector<Vec3<Dual>> frames_then;
  for (std::size_t first = 0; first < points.size(); first += lanes) {
    Float3 place = packet_from(moved, first);
    frames_now = {packet_from(points, first)};
    frames_then = {as_variable(place)};
    const std::span<const Float> shares = mixer.shares(now.nodes, now.whole, frames_now.front());
    for (std::size_t position = 0; const std::uint32_t number : now.whole.code) {
      if (const Float share = shares[position++]; any(share > 0.0F)) {
        place = place + step_towards(now.nodes[number].to_local.point(frames_now.back()),
                                     then.nodes[number].to_local.point(frames_then.back())) *
                            share;
      }
      pass_through(now.nodes[number], frames_now);
      pass_through(then.nodes[number], frames_then);
    }
    store_lanes(place, moved, first);
  }
}

}  // namespace octaray::sdf
