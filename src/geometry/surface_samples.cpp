#include "geometry/surface_samples.h"

#include <numbers>

#include "geometry/limits.h"

namespace octaray {
namespace {

constexpr float radius_over_side = std::numbers::sqrt3_v<float> / 2;
/// A split about quadruples the cubes that the surface passes through.
constexpr std::size_t growth = 4;

}  // namespace

Vec3<float> SurfaceSample::area_vector() const {
  // The cubes that gave samples fill a layer that is two of their radii thick.
  return cross(u, v) * (2 / radius_over_side);
}

SurfaceSample SurfaceSample::mapped(const Affine<float>& map) const {
  return {map.point(position), map.vector(u), map.vector(v) * std::copysign(1.0F, map.determinant()),
          surface};
}

/// Splits the cubes that the surface may pass through, and takes a step of Newton's method from each.
std::vector<SurfaceSample> sample_surface(const ImplicitSurface& surface, float spacing, std::size_t most) {
  std::vector<Vec3<float>> centers{surface.bounds.center()};
  for (float side = room_for_rounding * largest(surface.bounds.size());; side /= 2) {
    const std::vector<FieldSample> values = surface.sample(centers);
    const float radius = radius_over_side * side;
    std::vector<Vec3<float>> children;
    std::vector<SurfaceSample> samples;
    for (std::size_t i = 0; i < centers.size(); ++i) {
      const auto& [value, gradient, number] = values[i];
      if (!(abs(value) <= surface.lipschitz * radius)) continue;
      for (unsigned child = 0; child < 8; ++child) {
        const Vec3<float> center =
            centers[i] +
            (cast<float>(Vec3{child & 1U, child >> 1 & 1U, child >> 2}) - splat(0.5F)) * (side / 2);
        if (surface.bounds.grown(side / 4).contains(center)) children.push_back(center);
      }
      const float slope = length(gradient);
      if (!(abs(value) < radius * slope)) continue;
      const Vec3<float> normal = gradient / slope;
      const Vec3<float> u =
          normalize(cross(normal, abs(normal.x) < 0.5F ? Vec3<float>{1, 0, 0} : Vec3<float>{0, 1, 0})) *
          (side / 2);
      samples.push_back({centers[i] - normal * (value / slope), u, cross(normal, u), number});
    }
    const bool is_fine = side < spacing || side < tie_share * largest(surface.bounds.reach());
    if (is_fine || children.empty() || growth * samples.size() > most || children.size() > growth * most)
      return samples;
    centers = std::move(children);
  }
}

}  // namespace octaray
