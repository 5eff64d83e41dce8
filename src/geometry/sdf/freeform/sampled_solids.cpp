#include "geometry/sdf/freeform/sampled_solids.h"

#include <fmt/format.h>

#include "geometry/sdf/freeform/sheets.h"
#include "import/model/model_file.h"
#include "math/weld.h"
#include "octaray/error.h"
#include "vdb/level_set.h"

namespace octaray::sdf {
namespace {

constexpr double usual_cells_across = 1024;
/// A brick takes 4 kB. The first is for a mesh whose `cell` is not stated.
constexpr std::size_t usual_most_bricks = 16'000;
constexpr std::size_t greatest_brick_count = 500'000;
/// In cells. A level set's spline is smoother than that of a mesh, and shows less.
constexpr float mesh_tolerance = 0.25F;
constexpr float level_set_tolerance = 0.02F;
/// The spline is exact in a cube this many times as wide as the solid.
constexpr double least_cube_over_solid = 1.99;
/// A proxy's patches span no more cells than this, or they could miss a feature.
constexpr double cells_per_patch = 6;
/// Where a mesh has no hole nearby, the winding number that the tree gives is within a tenth of the true one.
constexpr float winding_gain = 1.25F;

constexpr const char* no_inside =
    "it has no inside, or is thinner than a cell everywhere; a 'mesh' object can show a sheet";

/// `bounds` are in cells, which `frame` takes to the shape's space.
Primitive in_bricks(const Bounds<float>& bounds, const Transform& frame, float tolerance,
                    std::size_t most_bricks, const BrickTree::Measure& measure) {
  const double across = largest(bounds.size());
  const int levels = std::max(
      static_cast<int>(std::ceil(std::log2(least_cube_over_solid * across / BrickTree::brick_cells))), 2);
  if (levels > BrickTree::deepest_level)
    throw Error(fmt::format("it is {:.0f} cells across, and the limit is {}", across,
                            BrickTree::brick_cells << (BrickTree::deepest_level - 1)));
  // The middles of the finest cells are at whole coordinates.
  const Vec3<float> corner = splat(-0.5F - static_cast<float>(BrickTree::brick_cells << (levels - 1)));
  const auto bricks = std::make_shared<const BrickTree>(
      BrickTree::Settings{corner, 1, levels, tolerance, most_bricks}, measure);
  if (!bricks->has_inside()) throw Error(no_inside);
  const Bounds<float> roomy = bounds.grown(bricks->finest_cell());
  return {.kernel = SampledSolid{bricks, roomy},
          .bounds = cast<double>(roomy),
          .frame = frame,
          .lipschitz = BrickTree::lipschitz,
          .finest_detail = cells_per_patch * bricks->finest_cell()};
}

/// All the instances of a model as one mesh.
struct FlatModel {
  explicit FlatModel(const Model& model) {
    for (const Model::Instance& instance : model.instances) {
      const Transform place = from_rows(instance.rows);
      for (const Triangles& part : model.meshes[instance.mesh]) {
        const auto first = static_cast<std::uint32_t>(positions.size());
        if (faces.size() + part.faces.size() > limits::triangles ||
            first + part.positions.size() > limits::vertices)
          throw Error(
              fmt::format("its instances have more than {} triangles or vertices", limits::triangles));
        for (const Vec3<float>& position : part.positions)
          positions.push_back(place.point(cast<double>(position)));
        for (const auto [a, b, c] : part.faces) {
          faces.push_back(place.determinant() > 0 ? Face{first + a, first + b, first + c}
                                                  : Face{first + a, first + c, first + b});
        }
      }
    }
    fit_bounds();
  }

  void fit_bounds() {
    bounds = {};
    for (const Face& face : faces) bounds.include(Triangle<double>::of(positions, face).bounds());
    if (bounds.empty() || largest(bounds.size()) == 0) throw Error(no_inside);
  }

  [[nodiscard]] std::vector<Vec3<float>> in_cells(double cell) const {
    std::vector<Vec3<float>> scaled;
    scaled.reserve(positions.size());
    for (const Vector& position : positions)
      scaled.push_back(cast<float>((position - bounds.center()) / cell));
    return scaled;
  }

  std::vector<Vector> positions;
  std::vector<Face> faces;
  Bounds<double> bounds;
};

/// The distance to the triangles, times a factor that the winding number takes from 1 outside to -1 inside.
/// Across a hole it passes through 0, which closes the hole with a membrane.
void measure_mesh(const TriangleSoup& soup, bool is_closed, const FieldKernels& kernels,
                  std::span<const Vec3<float>> points, float error, std::span<float> distances) {
  const std::vector<float> estimates(distances.begin(), distances.end());
  kernels.soup_distances(soup, points, infinity, distances);
  std::vector<std::size_t> doubtful;
  std::vector<Vec3<float>> asked;
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (is_closed && abs(estimates[i]) > error) {
      distances[i] = std::copysign(distances[i], estimates[i]);
    } else {
      doubtful.push_back(i);
      asked.push_back(points[i]);
    }
  }
  std::vector<float> windings(asked.size());
  kernels.soup_windings(soup, asked, windings);
  for (std::size_t i = 0; const float winding : windings) {
    const float side = 1 - 2 * abs(winding);
    distances[doubtful[i++]] *=
        is_closed ? std::copysign(1.0F, side) : clamp(winding_gain * side, -1.0F, 1.0F);
  }
}

}  // namespace

Primitive sample_mesh(const shape::Mesh& mesh, const FieldKernels& kernels) {
  FlatModel flat(*mesh.model);
  const std::vector<Vec3<float>> coarse = flat.in_cells(largest(flat.bounds.size()) / usual_cells_across);
  const std::vector<std::uint32_t> welded = first_equals(coarse);
  for (Face& face : flat.faces) face = {welded[face[0]], welded[face[1]], welded[face[2]]};
  const bool is_closed = drop_sheets(coarse, flat.faces, kernels);
  flat.fit_bounds();

  const double cell = mesh.cell.value_or(largest(flat.bounds.size()) / usual_cells_across);
  const TriangleSoup soup = soup_of(flat.in_cells(cell), flat.faces);
  return in_bricks(soup.nodes.front().bounds, translation(flat.bounds.center()) * scaling(splat(cell)),
                   mesh_tolerance, mesh.cell ? greatest_brick_count : usual_most_bricks,
                   [&](std::span<const Vec3<float>> points, float error, std::span<float> distances) {
                     measure_mesh(soup, is_closed, kernels, points, error, distances);
                   });
}

Primitive sample_level_set(const LevelSet& level_set, const FieldKernels& kernels) {
  const std::vector<Triangle<float>> triangles = level_set.triangles();
  if (triangles.empty()) throw Error("the level set has no surface");
  const TriangleSoup soup(triangles);
  const auto measure = [&](std::span<const Vec3<float>> points, float /*error*/, std::span<float> distances) {
    std::vector<float> stored(points.size());
    level_set.sample(points, stored);
    kernels.soup_distances(soup, points, infinity, distances);
    // Only the finest cells lie on the voxels. Those of other levels lie between eight of them.
    const bool is_on_voxels = points[0].x == std::round(points[0].x);
    for (int corner = 0; corner < 8 && !is_on_voxels; ++corner) {
      std::vector<Vec3<float>> moved(points.begin(), points.end());
      for (Vec3<float>& point : moved)
        point = point + cast<float>(Vec3{corner & 1, corner >> 1 & 1, corner >> 2}) - splat(0.5F);
      std::vector<float> values(points.size());
      level_set.sample(moved, values);
      for (std::size_t i = 0; i < values.size(); ++i)
        stored[i] = (corner == 0 ? 0 : stored[i]) + values[i] / 8;
    }
    // Towards the edge of the band, the distance to the triangles takes over.
    const float trusted = max(level_set.band() - 1, 1.0F);
    for (std::size_t i = 0; i < points.size(); ++i)
      distances[i] = mix(std::copysign(distances[i], stored[i]), stored[i],
                         clamp(trusted + 0.5F - abs(stored[i]), 0.0F, 1.0F));
  };
  return in_bricks(soup.nodes.front().bounds.grown(1), level_set.frame(), level_set_tolerance,
                   greatest_brick_count, measure);
}

}  // namespace octaray::sdf
