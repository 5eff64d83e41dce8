#include "geometry/mesh/triangle_samples.h"

#include "math/triangle.h"

namespace octaray::mesh {

std::vector<SurfaceSample> sample_triangles(const Triangles& part, const Transform& place, bool is_inside_out,
                                            std::size_t count) {
  const auto triangle_of = [&](const Face& face) {
    const auto [a, b, c] = Triangle<double>::of(part.positions, face);
    return Triangle{place.point(a), place.point(b), place.point(c)};
  };
  double total = 0;
  for (const Face& face : part.faces) total += length(triangle_of(face).area_vector());
  const double area_each = total / static_cast<double>(count);
  const double half_side = SurfaceSample::half_side_over_spacing * std::sqrt(area_each);
  const double outwards = is_inside_out == (place.determinant() < 0) ? 1 : -1;

  std::vector<SurfaceSample> samples;
  double owed = 0.5;
  for (const Face& face : part.faces) {
    const auto [a, b, c] = triangle_of(face);
    const Vector area = Triangle{a, b, c}.area_vector();
    const auto own = static_cast<int>(owed += total > 0 ? length(area) / area_each : 0);
    owed -= own;
    for (int i = 0; i < own; ++i) {
      // A Fibonacci lattice.
      const double across = std::fmod(static_cast<double>(samples.size()) * std::numbers::phi, 1);
      const Vector u = normalize(b - a) * half_side;
      samples.push_back({cast<float>(mix(a, mix(b, c, across), std::sqrt((i + 0.5) / own))), cast<float>(u),
                         cast<float>(cross(normalize(area), u) * outwards), 0});
    }
  }
  return samples;
}

}  // namespace octaray::mesh
