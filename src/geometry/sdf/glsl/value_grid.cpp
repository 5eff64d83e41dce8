#include "geometry/sdf/glsl/value_grid.h"

#include <cmath>
#include <numbers>

#include "parallel/parallel.h"

namespace octaray::sdf {
namespace {

constexpr std::uint32_t grid_halvings = 2;
/// A cube is evaluated unless the larger one shows it to be this many of its sides from the surface.
constexpr float trusted_sides = 3;

CubeGrid<float> halved(const Gauge& gauge, const CubeGrid<float>& coarse) {
  CubeGrid<float> fine{coarse.corner, coarse.side / 2, coarse.counts * 2U};
  fine.cubes.resize(8 * coarse.cubes.size());
  const float unit = gauge.lipschitz * fine.side;
  parallel_for(fine.counts.z, [&](std::size_t layer) {
    std::vector<Vec3<float>> points;
    std::vector<std::uint32_t> indices;
    for (Vec3<std::uint32_t> place{0, 0, static_cast<std::uint32_t>(layer)}; place.y < fine.counts.y;
         ++place.y) {
      for (place.x = 0; place.x < fine.counts.x; ++place.x) {
        const float larger = coarse.cubes[coarse.index_of(halves(place))];
        const float least = abs(larger) - unit * std::numbers::sqrt3_v<float> / 2;
        fine.cubes[fine.index_of(place)] = std::copysign(least, larger);
        if (least > trusted_sides * unit) continue;
        points.push_back(fine.center_of(cast<float>(place)));
        indices.push_back(fine.index_of(place));
      }
    }
    const std::vector<float> values = gauge.distances(points);
    for (std::size_t i = 0; i < values.size(); ++i) fine.cubes[indices[i]] = values[i];
  });
  return fine;
}

}  // namespace

CubeGrid<float> value_grid(const Gauge& gauge, const Bounds<float>& box, double cubes) {
  // A flat box still gets no more cubes than it was asked for.
  constexpr double flattest = 1.0 / 16;
  const Vector size = max(cast<double>(box.size()), splat(flattest * largest(box.size())));
  const double side = std::cbrt(size.x * size.y * size.z / cubes) * (2U << grid_halvings);
  const Vec3<std::uint32_t> counts = cast<std::uint32_t>(size / side) + splat(1U);
  CubeGrid<float> grid{box.center() - cast<float>(counts) * static_cast<float>(side / 2),
                       static_cast<float>(side), counts};
  grid.cubes.resize(std::size_t{counts.x} * counts.y * counts.z);
  for (std::uint32_t turn = 0; turn <= grid_halvings; ++turn) grid = halved(gauge, grid);
  return grid;
}

}  // namespace octaray::sdf
