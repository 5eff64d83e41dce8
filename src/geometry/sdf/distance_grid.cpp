#include "geometry/sdf/distance_grid.h"

#include <numbers>

namespace octaray::sdf {
namespace {

/// The search for the surface stops before it has more cubes than this.
constexpr std::size_t most_cubes = 600'000;
constexpr float radius_over_side = std::numbers::sqrt3_v<float> / 2;

struct SurfaceSamples {
  std::vector<Vec3<float>> points;  ///< In the grid's space.
  float widest_gap;
};

Vec3<float> corner_number(unsigned number) {
  return cast<float>(Vec3{number & 1U, number >> 1 & 1U, number >> 2});
}

/// Splits the cubes that the surface may pass through, and takes a step of Newton's method from each.
SurfaceSamples sample_surface(const DistanceGrid::Source& source, float spacing) {
  std::vector<Vec3<float>> centers{source.bounds.center()};
  for (float side = room_for_rounding * largest(source.bounds.size());; side /= 2) {
    const std::vector<FieldSample> samples = source.sample(centers);
    const float radius = radius_over_side * side;
    std::vector<Vec3<float>> children;
    SurfaceSamples found{{}, radius * largest(source.scale)};
    for (std::size_t i = 0; i < centers.size(); ++i) {
      const auto& [value, gradient] = samples[i];
      if (!(abs(value) <= source.lipschitz * radius)) continue;
      for (unsigned child = 0; child < 8; ++child)
        children.push_back(centers[i] + (corner_number(child) - splat(0.5F)) * (side / 2));
      const Vec3<float> step = gradient * (value / max(length_squared(gradient), tiny));
      if (length(step) < 2 * radius) found.points.push_back((centers[i] - step) * source.scale);
    }
    if (side * largest(source.scale) < spacing || children.size() > most_cubes) return found;
    centers = std::move(children);
  }
}

}  // namespace

Vec3<float> DistanceGrid::place_of(std::uint32_t node) const {
  return corner_ + cast<float>(Vec3{node % nodes_.x, node / nodes_.x % nodes_.y, node / strides().z}) * cell_;
}

DistanceGrid::DistanceGrid(const Source& source, float margin, float cell)
    : cell_(cell),
      corner_(source.bounds.low * source.scale - splat(margin + 2 * cell)),
      nodes_(cast<std::uint32_t>((source.bounds.size() * source.scale + splat(2 * margin)) / cell) +
             splat(6U)),
      values_(std::size_t{strides().z} * nodes_.z, vast) {
  const auto count = static_cast<std::uint32_t>(values_.size());
  std::vector<Vec3<float>> nearest(count, splat(infinity));
  const auto offer = [&](std::uint32_t node, const Vec3<float>& point) {
    const float squared = length_squared(point - place_of(node));
    if (!(squared < values_[node])) return;
    values_[node] = squared;
    nearest[node] = point;
  };
  const auto [points, widest_gap] = sample_surface(source, cell);
  for (const Vec3<float>& point : points) {
    const Vec3<float> below = clamp((point - corner_) / cell, splat(0.0F), cast<float>(nodes_) - splat(2.0F));
    for (unsigned corner = 0; corner < 8; ++corner)
      offer(dot(cast<std::uint32_t>(below + corner_number(corner)), strides()), point);
  }
  // Each node offers its nearest point to its neighbours, in sweeps there and back (Danielsson, 1980).
  for (int round = 0; round < 2; ++round) {
    for (const std::uint32_t stride : {strides().x, strides().y, strides().z}) {
      for (std::uint32_t node = stride; node < count; ++node) offer(node, nearest[node - stride]);
      for (std::uint32_t node = count - stride; node-- > 0;) offer(node, nearest[node + stride]);
    }
  }
  // On the surface itself, the nodes that the spline reads average no more than this.
  const float blur = length(cell, widest_gap);
  for (float& value : values_)
    value = points.empty() ? 0 : min(sqrt(value), lipschitz * (sqrt(value) - blur));
}

}  // namespace octaray::sdf
