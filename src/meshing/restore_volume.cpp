#include "meshing/restore_volume.h"

#include "meshing/collapsible_mesh.h"
#include "parallel/parallel.h"

namespace octaray::meshing {
namespace {

constexpr double harmless_share = 0.001;
constexpr std::size_t faces_measured_together = 1 << 11;
/// In cells. A face that seems farther from the surface is on something that is finer than the cells.
constexpr float most_mended_height = 0.3F;
constexpr CollapsibleMesh::Leeway mending_leeway{0.8F, most_mended_height};
/// Over the area around a vertex.
constexpr double mending_damping = 0.05;

/// Of each face over the surface. The mean halfway from its middle to its corners is exact for a paraboloid.
std::vector<float> mean_heights(const Patch& patch, const SignTree& tree) {
  std::vector<float> means(patch.faces.size());
  parallel_chunks(means.size(), faces_measured_together, [&](std::size_t begin, std::size_t end) {
    std::vector<Vector> points;
    for (std::size_t face = begin; face < end; ++face) {
      const Triangle<double> own = patch.triangle_of(patch.faces[face]);
      for (const Vector& corner : {own.a, own.b, own.c}) points.push_back(mix(own.center(), corner, 0.5));
    }
    for (std::size_t i = 3 * begin; const float height : tree.heights_of(points))
      means[i++ / 3] += abs(height) < most_mended_height ? height / 3 : 0;
  });
  return means;
}

}  // namespace

void restore_volume(Patch& patch, const SignTree& tree) {
  const std::vector<float> heights = mean_heights(patch, tree);
  std::vector<Vector> areas;
  double volume = 0;
  double excess = 0;
  for (const Face& face : patch.faces) {
    volume += patch.triangle_of(face).cone_volume();
    excess += heights[areas.size()] * length(patch.triangle_of(face).area_vector());
    areas.push_back(patch.triangle_of(face).area_vector());
  }
  if (abs(excess) < harmless_share * volume) return;

  CollapsibleMesh mesh(patch, Bounds<double>::endless());
  CollapsibleMesh::Star star;
  for (std::uint32_t vertex = 0; vertex < patch.vertices.size(); ++vertex) {
    mesh.gather(vertex, star);
    QuadricError error;
    for (const auto& spoke : star.spokes) {
      const double weight = std::sqrt(length(areas[spoke.face]));
      error = error + QuadricError::of_plane(areas[spoke.face] / weight, heights[spoke.face] * weight);
    }
    mesh.move(star, patch.vertices[vertex].position + error.minimum(mending_damping * sum(error.squares)),
              mending_leeway);
  }
}

}  // namespace octaray::meshing
