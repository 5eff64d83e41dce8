#include "geometry/sdf/distance_grid.h"

#include "parallel/parallel.h"

namespace octaray::sdf {
namespace {

constexpr std::size_t most_surface_samples = 400'000;
constexpr std::size_t nodes_per_task = 4096;
constexpr int descent_steps = 10;

/// A point in the grid's space, and the nearest of the surface's that is known.
struct Nearest {
  Vec3<float> from;
  Vec3<float>* point;
  float step;
};

/// Slides each point along the surface to where it is truly nearest, by projected gradient descent.
void slide_nearer(const ImplicitSurface& source, const Vec3<float>& scale, std::span<Nearest> all) {
  std::vector<Vec3<float>> tried(all.size());
  std::vector<float> last_moves(all.size());
  for (int turn = 0; turn < descent_steps && !all.empty(); ++turn) {
    for (std::size_t i = 0; const auto& [from, point, step] : all)
      tried[i++] = *point / scale + (from - *point) * scale * step;
    for (int projection = 0; projection < 2; ++projection) {
      for (std::size_t i = 0; const auto& [value, gradient, surface] : source.sample(tried)) {
        tried[i] = tried[i] - gradient * (value / length_squared(gradient));
        last_moves[i++] = abs(value) / length(gradient) * largest(scale);
      }
    }
    for (std::size_t i = 0; auto& [from, point, step] : all) {
      const float distance = length(from - *point);
      const bool is_better = length(from - tried[i] * scale) < distance && last_moves[i] < 0.1F * distance;
      if (is_better) *point = tried[i] * scale;
      step *= is_better ? 1.5F : 0.4F;
      ++i;
    }
  }
}

/// Each node offers its nearest point to its neighbours, in sweeps there and back (Danielsson, 1980).
void sweep(const Vec3<std::uint32_t>& strides, const std::vector<Vec3<float>>& nearest, auto offer) {
  const auto count = static_cast<std::uint32_t>(nearest.size());
  for (int round = 0; round < 2; ++round) {
    for (const std::uint32_t stride : {strides.x, strides.y, strides.z}) {
      for (std::uint32_t node = stride; node < count; ++node) offer(node, nearest[node - stride]);
      for (std::uint32_t node = count - stride; node-- > 0;) offer(node, nearest[node + stride]);
    }
  }
}

}  // namespace

Vec3<float> DistanceGrid::place_of(std::uint32_t node) const {
  return corner_ + cast<float>(Vec3{node % nodes_.x, node / nodes_.x % nodes_.y, node / strides().z}) * cell_;
}

DistanceGrid::DistanceGrid(const ImplicitSurface& source, const Vec3<float>& scale, float margin, float cell,
                           bool is_smooth)
    : cell_(cell),
      corner_(source.bounds.low * scale - splat(margin + 2 * cell)),
      nodes_(cast<std::uint32_t>((source.bounds.size() * scale + splat(2 * margin)) / cell) + splat(6U)),
      values_(std::size_t{strides().z} * nodes_.z, vast) {
  const auto count = static_cast<std::uint32_t>(values_.size());
  std::vector<Vec3<float>> nearest(count, splat(infinity));
  const auto offer = [&](std::uint32_t node, const Vec3<float>& point) {
    const float squared = length_squared(point - place_of(node));
    if (!(squared < values_[node])) return;
    values_[node] = squared;
    nearest[node] = point;
  };
  const std::vector<SurfaceSample> samples =
      sample_surface(source, cell / largest(scale), most_surface_samples);
  for (const SurfaceSample& sample : samples) {
    const Vec3<float> point = sample.position * scale;
    const Vec3<float> below = clamp((point - corner_) / cell, splat(0.0F), cast<float>(nodes_) - splat(2.0F));
    for (unsigned corner = 0; corner < 8; ++corner)
      offer(dot(cast<std::uint32_t>(below + cast<float>(Vec3{corner & 1U, corner >> 1 & 1U, corner >> 2})),
                strides()),
            point);
  }
  sweep(strides(), nearest, offer);
  parallel_chunks(is_smooth ? count : 0, nodes_per_task, [&](std::size_t begin, std::size_t end) {
    std::vector<Nearest> read;
    for (auto node = static_cast<std::uint32_t>(begin); node < end; ++node) {
      if (values_[node] < square(margin + 3 * cell))
        read.push_back({place_of(node), &nearest[node], 1 / (largest(scale) * smallest(scale))});
    }
    slide_nearer(source, scale, read);
    for (const auto& [from, point, step] : read)
      values_[static_cast<std::size_t>(point - nearest.data())] = length_squared(from - *point);
  });
  // On the surface itself, the nodes that the spline reads average no more than this.
  const float blur = length(cell, samples.empty() ? 0 : 2 * length(samples.front().u) * largest(scale));
  for (float& value : values_)
    value = samples.empty() ? 0 : min(sqrt(value), lipschitz * (sqrt(value) - blur));
}

}  // namespace octaray::sdf
