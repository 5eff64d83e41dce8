#include "geometry/kernels/crossings.h"

namespace octaray {

std::vector<RayPacket> packets_of(std::span<const Sightline> lines) {
  std::vector<RayPacket> rays((lines.size() + lanes - 1) / lanes);
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const int at = static_cast<int>(i % lanes);
    set_lane(rays[i / lanes].origin, at, lines[i].origin);
    set_lane(rays[i / lanes].direction, at, lines[i].direction);
    set_lane(rays[i / lanes].far, at, lines[i].far);
  }
  return rays;
}

std::vector<LineCrossing> find_crossings(const Geometry& geometry, const MarchLimits& limits,
                                         std::span<const Sightline> lines) {
  constexpr std::uint32_t most_on_a_line = 256;
  const FlushDenormals flush;
  const auto tracer = geometry.new_tracer({{}, limits});
  std::vector<RayPacket> rays = packets_of(lines);
  std::vector<SurfacePoint> points(rays.size());
  std::vector<LineCrossing> crossings;
  MarchCounts counts;
  bool goes_on = true;
  for (std::uint32_t order = 0; order < most_on_a_line && std::exchange(goes_on, false); ++order) {
    std::vector<RayPacket> ended = rays;
    std::vector<Hit> hits(rays.size(), {no_instance, 0U});
    tracer->intersect({.rays = ended, .hits = hits, .counts = &counts, .meets = layers::all});
    const Description description{ended, hits, points};
    description.clear();
    tracer->describe(description);
    for (std::uint32_t i = 0; i < rays.size(); ++i) {
      const Mask found = points[i].found();
      const Float3 places = ended[i].at(distance_to_surface(ended[i], points[i]));
      for_each_lane(found, [&](int at) {
        crossings.push_back({i * lanes + at, order, lane(places, at), lane(points[i].normal, at)});
      });
      const Float passed = select(found, distance_beyond(ended[i], points[i]), 0.0F);
      rays[i].origin = rays[i].at(passed);
      rays[i].far = select(found, max(rays[i].far - passed, 0.0F), 0.0F);
      goes_on = goes_on || any(found);
    }
  }
  return crossings;
}

}  // namespace octaray
